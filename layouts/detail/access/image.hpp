#pragma once

#include <cstring>
#include <layoutbench/layouts/detail/access/runs.hpp>
#include <layoutbench/layouts/detail/access/word.hpp>

namespace layoutbench::detail {

/// Some bytes on their way between memory, where they move in wide words, and local variables,
/// where they move as scalars. The image is 32-bit registers, cut and joined by
/// shifts: a `memcpy` between byte arrays makes nvcc go byte by byte or through the stack, and not
/// on every route alike. Each function moves `Bytes` from `start` on, `Step` at a time. They repeat
/// their loop, since one that takes a lambda doubles the time in which a workload compiles.
template <Index Size>
class Image {
 public:
  template <Index Bytes, Index Step>
  __device__ __forceinline__ void load(Index start, const std::byte* memory) {
    if constexpr (Bytes / Step >= shortest_run) {
      LAYOUTBENCH_DETAIL_UNROLL
      for (Index done = 0; done < Bytes; done += Step) {
        load<Step, Step>(start + done, memory + done);
      }
    } else if constexpr (Bytes > Step) {
      constexpr Index half = Bytes / Step / 2 * Step;
      load<half, Step>(start, memory);
      load<Bytes - half, Step>(start + half, memory + half);
    } else {
      set<Step>(start, *reinterpret_cast<const Word<Step>*>(memory));
    }
  }

  template <Index Bytes, Index Step>
  __device__ __forceinline__ void store(Index start, std::byte* memory) const {
    if constexpr (Bytes / Step >= shortest_run) {
      LAYOUTBENCH_DETAIL_UNROLL
      for (Index done = 0; done < Bytes; done += Step) {
        store<Step, Step>(start + done, memory + done);
      }
    } else if constexpr (Bytes > Step) {
      constexpr Index half = Bytes / Step / 2 * Step;
      store<half, Step>(start, memory);
      store<Bytes - half, Step>(start + half, memory + half);
    } else {
      *reinterpret_cast<Word<Step>*>(memory) = get<Step>(start);
    }
  }

  /// Stores the words that differ from `before`. Where the compiler sees that a body leaves one
  /// alone, the comparison, the store and the load all go, in every layout alike.
  template <Index Bytes, Index Step>
  __device__ __forceinline__ void store_changed(Index start, std::byte* memory,
                                                const Image& before) const {
    if constexpr (Bytes / Step >= shortest_run) {
      LAYOUTBENCH_DETAIL_UNROLL
      for (Index done = 0; done < Bytes; done += Step) {
        store_changed<Step, Step>(start + done, memory + done, before);
      }
    } else if constexpr (Bytes > Step) {
      constexpr Index half = Bytes / Step / 2 * Step;
      store_changed<half, Step>(start, memory, before);
      store_changed<Bytes - half, Step>(start + half, memory + half, before);
    } else {
      if (differs<Step>(start, before)) {
        store<Step, Step>(start, memory);
      }
    }
  }

  /// Finishes the arithmetic for all that differs from `before`. Stores to parts of one sector take
  /// up to a third longer with arithmetic between them, and the compiler would put it there on some
  /// routes only.
  __device__ __forceinline__ void settle(const Image& before) const {
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index k = 0; k < divide_up(Size, 4); ++k) {
      asm volatile("" ::"r"(parts_[k] ^ before.parts_[k]));
    }
    __syncwarp(__activemask());
  }

  template <Index Bytes, Index Step>
  __device__ __forceinline__ void take(Index start, const void* local) {
    if constexpr (Bytes / Step >= shortest_run) {
      LAYOUTBENCH_DETAIL_UNROLL
      for (Index done = 0; done < Bytes; done += Step) {
        take<Step, Step>(start + done, static_cast<const char*>(local) + done);
      }
    } else if constexpr (Bytes > Step) {
      constexpr Index half = Bytes / Step / 2 * Step;
      take<half, Step>(start, local);
      take<Bytes - half, Step>(start + half, static_cast<const char*>(local) + half);
    } else {
      Word<Step> scalar;
      memcpy(&scalar, local, Step);
      set<Step>(start, scalar);
    }
  }

  template <Index Bytes, Index Step>
  __device__ __forceinline__ void give(Index start, void* local) const {
    if constexpr (Bytes / Step >= shortest_run) {
      LAYOUTBENCH_DETAIL_UNROLL
      for (Index done = 0; done < Bytes; done += Step) {
        give<Step, Step>(start + done, static_cast<char*>(local) + done);
      }
    } else if constexpr (Bytes > Step) {
      constexpr Index half = Bytes / Step / 2 * Step;
      give<half, Step>(start, local);
      give<Bytes - half, Step>(start + half, static_cast<char*>(local) + half);
    } else {
      const Word<Step> scalar = get<Step>(start);
      memcpy(local, &scalar, Step);
    }
  }

 private:
  // These have no loops, of which nvcc would have to unroll thousands in each file.

  /// Each byte is set once.
  template <Index Bytes>
  __device__ __forceinline__ void set(Index offset, Word<Bytes> word) {
    if constexpr (Bytes < 4) {
      parts_[offset / 4] |= std::uint32_t{word} << 8 * (offset % 4);
    } else if constexpr (Bytes == 4) {
      parts_[offset / 4] = word;
    } else {
      set<Bytes / 2>(offset, static_cast<Word<Bytes / 2>>(word));
      set<Bytes / 2>(offset + Bytes / 2, static_cast<Word<Bytes / 2>>(word >> 4 * Bytes));
    }
  }

  template <Index Bytes>
  [[nodiscard]] __device__ __forceinline__ Word<Bytes> get(Index offset) const {
    if constexpr (Bytes < 4) {
      return static_cast<Word<Bytes>>(parts_[offset / 4] >> 8 * (offset % 4));
    } else if constexpr (Bytes == 4) {
      return parts_[offset / 4];
    } else {
      return get<Bytes / 2>(offset) | Word<Bytes>{get<Bytes / 2>(offset + Bytes / 2)} << 4 * Bytes;
    }
  }

  template <Index Bytes>
  [[nodiscard]] __device__ __forceinline__ bool differs(Index offset, const Image& other) const {
    if constexpr (Bytes <= 4) {
      return get<Bytes>(offset) != other.template get<Bytes>(offset);
    } else {
      const bool low = differs<Bytes / 2>(offset, other);
      return low | differs<Bytes / 2>(offset + Bytes / 2, other);
    }
  }

  std::uint32_t parts_[divide_up(Size, 4)] = {};
};

}  // namespace layoutbench::detail
