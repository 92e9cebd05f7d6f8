#pragma once

#include <layoutbench/kernels/body/visitor.hpp>
#include <layoutbench/kernels/loops/shared_view.hpp>
#include <layoutbench/layouts/split.hpp>

namespace layoutbench::detail {

/// Bytes of another record in the tile: its `Reads`, packed and padded for 16-byte loads.
template <class W>
inline constexpr Index pair_bytes =
    round_up(packing_of<Split::By<ReadsOf<W>>, RecordOf<W>>.stride_bytes[0], vector_bytes);

/// All pairs through shared memory: a block reads each record once, and every thread then meets it
/// with `Depth` records of its own, in the same order as the plain loop.
template <class W, class LayoutView, Index Depth, unsigned Threads>
struct TiledPairsLoop {
  using View = LayoutView;
  using Record = RecordOf<W>;
  /// Aiming for full occupancy, the compiler would run the interactions one after the other in 32
  /// registers. All-pairs launches have too few warps to hide that.
  static constexpr Geometry geometry{
      .name = "tiled_pairs", .threads = Threads, .down = Depth, .min_blocks = 1};

  using TileView = SharedView<InterleavedView<Split::By<ReadsOf<W>>, Record>, pair_bytes<W>>;

  template <class Visit>
  __device__ __forceinline__ static void run(const Visit& visitor, Index block, unsigned thread) {
    __shared__ uint4 tile[Threads * pair_bytes<W> / vector_bytes];
    const TileView staged(tile);
    const Sweep& sweep = visitor.job.sweep;
    const auto own = [&](Index d) { return (block * Depth + d) * Threads + thread; };
    Local<Record> selves[Depth];
    typename W::Accumulator sums[Depth]{};
#pragma unroll
    for (Index d = 0; d < Depth; ++d) {
      // A thread past the end still helps with the tiles; it works on record 0 and stores nothing.
      Visit::In::load(visitor.view, sweep.rows.split(own(d) < sweep.count ? own(d) : 0),
                      &selves[d]);
    }
    const auto meet = [&](unsigned slot) {
      Local<Record> other;
      Access<Record, TileView, ReadsOf<W>>::load(staged, {slot, 0, 0}, &other);
#pragma unroll
      for (Index d = 0; d < Depth; ++d) {
        W{}.pair(sums[d], *selves[d], *other, visitor.job.params);
      }
    };
    for (Index start = 0; start < sweep.count; start += Threads) {
      if (start + thread < sweep.count) {
        Local<Record> other;
        Access<Record, View, ReadsOf<W>>::load(visitor.view, sweep.rows.split(start + thread),
                                               &other);
        put<ReadsOf<W>>(staged, {thread, 0, 0}, other);
      }
      __syncthreads();
      if (start + Threads <= sweep.count) {
#pragma unroll 16
        for (unsigned slot = 0; slot < Threads; ++slot) {
          meet(slot);
        }
      } else {
#pragma unroll 1
        for (unsigned slot = 0; slot < sweep.count - start; ++slot) {
          meet(slot);
        }
      }
      __syncthreads();
    }
#pragma unroll
    for (Index d = 0; d < Depth; ++d) {
      if (own(d) < sweep.count) {
        W{}.finish(*selves[d], sums[d], visitor.job.params);
        put<Stored<W>>(visitor.view, sweep.rows.split(own(d)), selves[d]);
      }
    }
  }
};

}  // namespace layoutbench::detail
