#pragma once

#include <layoutbench/kernels/body/visitor.hpp>
#include <layoutbench/kernels/loops/shared_view.hpp>
#include <layoutbench/layouts/detail/address/layout.hpp>

namespace layoutbench::detail {

/// Bytes of another record in the tile: its `Reads`, packed and padded for 16-byte loads.
template <class W>
inline constexpr Index pair_bytes = round_up(field_bytes<W, ReadsOf<W>>, vector_bytes);

/// The tile is an array of those.
template <class W>
struct PairTile : LayoutBase<PairTile<W>> {
  template <class Record>
  static constexpr auto scheme() {
    return Scheme<Record>()
        .add_group(column_mask<Record, ReadsOf<W>>)
        .pad(vector_bytes, false)
        .add_rest_singly();
  }

  /// nvcc joins these narrow words itself. Given wide ones, an H100 takes up to 13% longer.
  static constexpr TilePart of(Index group) { return {0, group == 0 ? pair_bytes<W> : 0, 4}; }
};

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

  using TileLayout = Addresses<PairTile<W>, Record>;
  using TileView = SharedView<TileLayout, PairTile<W>>;

  template <class Visit>
  __device__ __forceinline__ static void run(const Visit& visitor, Index block, unsigned thread) {
    __shared__ uint4 tile[Threads * pair_bytes<W> / vector_bytes];
    using Moves = typename Visit::Moves;
    const TileLayout nowhere{};
    const Sweep& sweep = visitor.job.sweep;
    const auto own = [&](Index d) { return (block * Depth + d) * Threads + thread; };
    Local<Record> before[Depth];
    Local<Record> selves[Depth];
    typename W::Accumulator sums[Depth]{};
#pragma unroll
    for (Index d = 0; d < Depth; ++d) {
      // A thread past the end still helps with the tiles; it works on record 0 and stores nothing.
      Moves::template load<Loaded<W>>(
          visitor.view, sweep.rows.split(own(d) < sweep.count ? own(d) : 0), &before[d]);
      selves[d].copy_from(before[d]);
    }
    const auto meet = [&](Index start, unsigned slot) {
      Local<Record> other;
      Access<Record, TileView, ReadsOf<W>>::load(TileView(nowhere, tile, slot), {}, &other);
      Access<Record, View, typename Moves::template Rest<ReadsOf<W>>>::load(
          visitor.view, sweep.rows.split(start + slot), &other);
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
        put<ReadsOf<W>>(TileView(nowhere, tile, thread), {}, other);
      }
      __syncthreads();
      if (start + Threads <= sweep.count) {
#pragma unroll 16
        for (unsigned slot = 0; slot < Threads; ++slot) {
          meet(start, slot);
        }
      } else {
#pragma unroll 1
        for (unsigned slot = 0; slot < sweep.count - start; ++slot) {
          meet(start, slot);
        }
      }
      __syncthreads();
    }
#pragma unroll
    for (Index d = 0; d < Depth; ++d) {
      if (own(d) < sweep.count) {
        W{}.finish(*selves[d], sums[d], visitor.job.params);
        Moves::store_at(visitor.view, sweep.rows.split(own(d)), selves[d], before[d]);
      }
    }
  }
};

}  // namespace layoutbench::detail
