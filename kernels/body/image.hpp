#pragma once

#include <bit>
#include <cstring>
#include <layoutbench/layouts/detail/basics.hpp>
#include <tuple>

namespace layoutbench::detail {

/// One integer for each width. nvcc takes a struct or a `uint4` apart, and on some routes does not
/// put it together again, so that a 16-byte store becomes four.
template <Index Bytes>
using Word = std::tuple_element_t<
    std::countr_zero(Bytes),
    std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, __uint128_t>>;

/// The widest scalar that a local variable of this alignment can be made of.
LAYOUTBENCH_HD constexpr Index grain_bytes(Index alignment) { return widest_word(alignment | 8); }

/// Some bytes on their way between memory, where they move in wide words, and local variables,
/// where they move as scalars. On the device the image is 32-bit registers, cut and joined by
/// shifts: a `memcpy` between byte arrays makes nvcc go byte by byte or through the stack, and not
/// on every route alike. Each function moves `Bytes` from `start` on, `Step` at a time.
template <Index Size>
class Image {
 public:
  template <Index Bytes, Index Step>
  LAYOUTBENCH_DETAIL_INLINE void load(Index start, const std::byte* memory) {
#ifdef __CUDA_ARCH__
#pragma unroll
    for (Index offset = 0; offset < Bytes; offset += Step) {
      set<Step>(start + offset, *reinterpret_cast<const Word<Step>*>(memory + offset));
    }
#else
    std::memcpy(bytes_ + start, memory, Bytes);
#endif
  }

  template <Index Bytes, Index Step>
  LAYOUTBENCH_DETAIL_INLINE void store(Index start, std::byte* memory) const {
#ifdef __CUDA_ARCH__
#pragma unroll
    for (Index offset = 0; offset < Bytes; offset += Step) {
      *reinterpret_cast<Word<Step>*>(memory + offset) = get<Step>(start + offset);
    }
#else
    std::memcpy(memory, bytes_ + start, Bytes);
#endif
  }

  /// Stores the words that differ from `before`. Where the compiler sees that a body leaves one
  /// alone, the comparison, the store and the load all go, in every layout alike.
  template <Index Bytes, Index Step>
  LAYOUTBENCH_DETAIL_INLINE void store_changed(Index start, std::byte* memory,
                                               const Image& before) const {
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index offset = 0; offset < Bytes; offset += Step) {
      if (differs<Step>(start + offset, before)) {
        store<Step, Step>(start + offset, memory + offset);
      }
    }
  }

  template <Index Bytes, Index Step>
  LAYOUTBENCH_DETAIL_INLINE void take(Index start, const void* local) {
#ifdef __CUDA_ARCH__
#pragma unroll
    for (Index offset = 0; offset < Bytes; offset += Step) {
      Word<Step> scalar;
      memcpy(&scalar, static_cast<const char*>(local) + offset, Step);
      set<Step>(start + offset, scalar);
    }
#else
    std::memcpy(bytes_ + start, local, Bytes);
#endif
  }

  template <Index Bytes, Index Step>
  LAYOUTBENCH_DETAIL_INLINE void give(Index start, void* local) const {
#ifdef __CUDA_ARCH__
#pragma unroll
    for (Index offset = 0; offset < Bytes; offset += Step) {
      const Word<Step> scalar = get<Step>(start + offset);
      memcpy(static_cast<char*>(local) + offset, &scalar, Step);
    }
#else
    std::memcpy(local, bytes_ + start, Bytes);
#endif
  }

 private:
#ifdef __CUDA_ARCH__
  /// Each byte is set once.
  template <Index Bytes>
  __device__ __forceinline__ void set(Index offset, Word<Bytes> word) {
#pragma unroll
    for (Index k = 0; k < Bytes; k += 4) {
      parts_[(offset + k) / 4] |= static_cast<std::uint32_t>(word >> 8 * k) << 8 * (offset % 4);
    }
  }

  template <Index Bytes>
  [[nodiscard]] __device__ __forceinline__ Word<Bytes> get(Index offset) const {
    Word<Bytes> word = 0;
#pragma unroll
    for (Index k = 0; k < Bytes; k += 4) {
      word |= static_cast<Word<Bytes>>(parts_[(offset + k) / 4] >> 8 * (offset % 4)) << 8 * k;
    }
    return word;
  }

  template <Index Bytes>
  [[nodiscard]] __device__ __forceinline__ bool differs(Index offset, const Image& other) const {
    constexpr Index step = Bytes < 4 ? Bytes : 4;
    bool found = false;
#pragma unroll
    for (Index k = 0; k < Bytes; k += step) {
      found |= get<step>(offset + k) != other.template get<step>(offset + k);
    }
    return found;
  }

  std::uint32_t parts_[divide_up(Size, 4)] = {};
#else
  template <Index Bytes>
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE bool differs(Index offset, const Image& other) const {
    return std::memcmp(bytes_ + offset, other.bytes_ + offset, Bytes) != 0;
  }

  unsigned char bytes_[Size] = {};
#endif
};

}  // namespace layoutbench::detail
