#pragma once

// Stores what a body returns into a plain array.

#include <algorithm>
#include <layoutbench/layouts/detail/access/local.hpp>

namespace layoutbench::detail {

/// Shared memory through which each warp passes its results. More would take L1 from the loads.
inline constexpr Index result_tile_bytes = 1280;

/// If each lane stored its own struct, every store would touch a sector for each lane, and those
/// stores would take several times as long as anything that a layout does. So the lanes of a warp
/// put their structs in shared memory, some at a time, and store neighbouring words from there.
template <class Result, unsigned Threads>
class ResultStore {
 public:
  ResultStore() = default;

  /// To be made before the body runs, while the lanes of a warp are still together.
  LAYOUTBENCH_DETAIL_INLINE ResultStore(void* results, Index index)
      : own_(in_global_memory(static_cast<Result*>(results)) + index) {
#ifdef __CUDA_ARCH__
    if constexpr (staged) {
      together_ = __activemask() == all_lanes &&
                  __all_sync(all_lanes, index - lane() == __shfl_sync(all_lanes, index, 0)) != 0;
    }
#endif
  }

  LAYOUTBENCH_DETAIL_INLINE void store(const Result& result) const {
#ifdef __CUDA_ARCH__
    if constexpr (staged) {
      if (together_) {
        store_together(result);
        return;
      }
    }
#endif
    store_bytes<bytes, word_bytes>(reinterpret_cast<std::byte*>(own_), &result);
  }

 private:
  static constexpr Index bytes = sizeof(Result);
  static constexpr Index word_bytes = widest_word(alignof(Result));
  static constexpr unsigned stride = staged_stride(bytes);
  static constexpr bool staged = bytes > word_bytes&& stride <= result_tile_bytes;
  /// Lanes whose structs fit the tile at once.
  static constexpr unsigned batch =
      std::clamp<Index>(std::bit_floor(result_tile_bytes / stride), 1, warp_threads);
  static constexpr unsigned all_lanes = ~0U;

#ifdef __CUDA_ARCH__
  __device__ static unsigned lane() { return threadIdx.x % warp_threads; }

  __device__ __forceinline__ void store_together(const Result& result) const {
    constexpr unsigned struct_words = bytes / word_bytes;
    constexpr unsigned batch_words = batch * struct_words;
    __shared__ uint4 tiles[Threads / warp_threads][divide_up(batch * stride, vector_bytes)];
    auto* const tile = reinterpret_cast<std::byte*>(tiles[threadIdx.x / warp_threads]);
    auto* const words = reinterpret_cast<Word<word_bytes>*>(own_ - lane());
#pragma unroll
    for (unsigned first = 0; first < warp_threads; first += batch) {
      __syncwarp();
      if (lane() - first < batch) {
        store_bytes<bytes, word_bytes, widest_word(bytes)>(tile + (lane() - first) * stride,
                                                           &result);
      }
      __syncwarp();
#pragma unroll
      for (unsigned step = 0; step < batch_words; step += warp_threads) {
        const unsigned w = step + lane();
        if (step + warp_threads <= batch_words || w < batch_words) {
          words[first * struct_words + w] = *reinterpret_cast<const Word<word_bytes>*>(
              tile + w * unsigned{word_bytes} + w / struct_words * unsigned{stride - bytes});
        }
      }
    }
  }
#endif

  Result* own_ = nullptr;
  bool together_ = false;
};

/// For a body that returns nothing.
template <unsigned Threads>
class ResultStore<void, Threads> {
 public:
  ResultStore() = default;
  LAYOUTBENCH_DETAIL_INLINE ResultStore(void* /*results*/, Index /*index*/) {}

  template <class Nothing>
  LAYOUTBENCH_DETAIL_INLINE void store(const Nothing& /*result*/) const {}
};

}  // namespace layoutbench::detail
