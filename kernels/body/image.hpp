#pragma once

#include <cstring>
#include <layoutbench/kernels/body/word.hpp>

namespace layoutbench::detail {

/// Some bytes on their way between memory, where they move in wide words, and local variables,
/// where they move as scalars. The image is 32-bit registers, cut and joined by
/// shifts: a `memcpy` between byte arrays makes nvcc go byte by byte or through the stack, and not
/// on every route alike. Each function moves `Bytes` from `start` on, `Step` at a time.
template <Index Size>
class Image {
 public:
  template <Index Bytes, Index Step>
  __device__ __forceinline__ void load(Index start, const std::byte* memory) {
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index offset = 0; offset < Bytes; offset += Step) {
      set<Step>(start + offset, *reinterpret_cast<const Word<Step>*>(memory + offset));
    }
  }

  template <Index Bytes, Index Step>
  __device__ __forceinline__ void store(Index start, std::byte* memory) const {
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index offset = 0; offset < Bytes; offset += Step) {
      *reinterpret_cast<Word<Step>*>(memory + offset) = get<Step>(start + offset);
    }
  }

  /// Stores the words that differ from `before`. Where the compiler sees that a body leaves one
  /// alone, the comparison, the store and the load all go, in every layout alike.
  template <Index Bytes, Index Step>
  __device__ __forceinline__ void store_changed(Index start, std::byte* memory,
                                                const Image& before) const {
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index offset = 0; offset < Bytes; offset += Step) {
      if (differs<Step>(start + offset, before)) {
        store<Step, Step>(start + offset, memory + offset);
      }
    }
  }

  /// Finishes the arithmetic for all that differs from `before`. Stores to parts of one sector take
  /// up to a third longer with arithmetic between them, and the compiler would put it there on some
  /// routes only. NVVM moves none past the `asm`, and ptxas none past the `__syncwarp`.
  __device__ __forceinline__ void settle(const Image& before) const {
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index k = 0; k < divide_up(Size, 4); ++k) {
      asm volatile("" ::"r"(parts_[k] ^ before.parts_[k]));
    }
    __syncwarp(__activemask());
  }

  template <Index Bytes, Index Step>
  __device__ __forceinline__ void take(Index start, const void* local) {
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index offset = 0; offset < Bytes; offset += Step) {
      Word<Step> scalar;
      memcpy(&scalar, static_cast<const char*>(local) + offset, Step);
      set<Step>(start + offset, scalar);
    }
  }

  template <Index Bytes, Index Step>
  __device__ __forceinline__ void give(Index start, void* local) const {
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index offset = 0; offset < Bytes; offset += Step) {
      const Word<Step> scalar = get<Step>(start + offset);
      memcpy(static_cast<char*>(local) + offset, &scalar, Step);
    }
  }

 private:
  /// Each byte is set once.
  template <Index Bytes>
  __device__ __forceinline__ void set(Index offset, Word<Bytes> word) {
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index k = 0; k < Bytes; k += 4) {
      parts_[(offset + k) / 4] |= static_cast<std::uint32_t>(word >> 8 * k) << 8 * (offset % 4);
    }
  }

  template <Index Bytes>
  [[nodiscard]] __device__ __forceinline__ Word<Bytes> get(Index offset) const {
    Word<Bytes> word = 0;
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index k = 0; k < Bytes; k += 4) {
      word |= static_cast<Word<Bytes>>(parts_[(offset + k) / 4] >> 8 * (offset % 4)) << 8 * k;
    }
    return word;
  }

  template <Index Bytes>
  [[nodiscard]] __device__ __forceinline__ bool differs(Index offset, const Image& other) const {
    constexpr Index step = Bytes < 4 ? Bytes : 4;
    bool found = false;
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index k = 0; k < Bytes; k += step) {
      found |= get<step>(offset + k) != other.template get<step>(offset + k);
    }
    return found;
  }

  std::uint32_t parts_[divide_up(Size, 4)] = {};
};

}  // namespace layoutbench::detail
