#pragma once

#include <layoutbench/kernels/body/visitor.hpp>
#include <layoutbench/kernels/loops/shared_view.hpp>
#include <layoutbench/kernels/loops/staging.hpp>
#include <layoutbench/kernels/loops/warp_tile.hpp>

namespace layoutbench::detail {

/// For arrays of structs: a warp copies `32 * Depth` elements of each to shared memory and works on
/// them there. `staging` says which groups come that way, and which return that way; the fields of
/// the others go straight to and from global memory.
template <class W, class LayoutView, Index Depth, unsigned Threads>
struct StagedLoop {
  using View = LayoutView;
  static constexpr Geometry geometry{.name = "staged", .threads = Threads, .down = Depth};
  static constexpr unsigned warp_records = warp_threads * Depth;
  static_assert(!View::by_rows && View::side_by_side % warp_records == 0,
                "the staged loop needs a layout that puts all records of a warp side by side");

  /// The groups that are in the tile, as `SharedView` takes them.
  template <bool GroupStaging::*Way>
  struct Parts {
    static constexpr TilePart of(Index g) {
      const GroupStaging& group = staging<W, typename View::Layout>.groups[g];
      const Index stride = scheme_of<typename View::Layout, RecordOf<W>>.groups[g].stride_bytes;
      return {warp_records * group.bytes_before, group.*Way ? staged_stride(stride) : 0};
    }
  };
  using In = SharedView<View, Parts<&GroupStaging::fetched>>;
  using Out = SharedView<View, Parts<&GroupStaging::written_back>>;
  using EachGroup = std::make_integer_sequence<Index, View::groups>;

  static constexpr Index tile_chunks =
      warp_records * staging<W, typename View::Layout>.record_bytes / vector_bytes;

  template <class Visit>
  __device__ __forceinline__ static void run(const Visit& visitor, Index block, unsigned thread) {
    __shared__ uint4 tiles[Threads / warp_threads][tile_chunks];
    const Sweep& sweep = visitor.job.sweep;
    const unsigned lane = thread % warp_threads;
    const Index first = (block * Threads + thread - lane) * Depth;
    unsigned records = warp_records;
    if (first + warp_records > sweep.count) {
      if constexpr (!WideRecord<W>) {
        visitor.visit_each(first + lane, warp_threads, sweep.count);
        return;
      } else if (first < sweep.count) {
        // The last records go through the tile too, which spares a second copy of the body.
        records = static_cast<unsigned>(sweep.count - first);
      } else {
        return;
      }
    }
    // Copies, since as far as the compiler knows a store could change the originals.
    const View view = visitor.view;
    void* const results = visitor.job.results;
    uint4* const tile = tiles[thread / warp_threads];
    move_tiles<In>(view, first, tile, lane, records, EachGroup{});
    __pipeline_wait_prior(0);
    __syncwarp();
#pragma unroll 1
    for (unsigned slot = lane; slot < records; slot += warp_threads) {
      const Position at = sweep.rows.split(first + slot);
      const typename Visit::Delivery delivery(results, at.index);
      Local<RecordOf<W>> before;
      typename Visit::Moves::ForBody record;
      Visit::Moves::template load<Loaded<W>>(In(view, tile, slot), at, &before);
      const auto result = visitor.apply(In(view, tile, slot), record, before, at);
      Visit::Moves::store_at(Out(view, tile, slot), at, record, before);
      delivery.store(result);
    }
    __syncwarp();
    move_tiles<Out>(view, first, tile, lane, records, EachGroup{});
  }

 private:
  template <class Side, Index... G>
  __device__ __forceinline__ static void move_tiles(const View& view, Index first, uint4* tile,
                                                    unsigned lane, unsigned records,
                                                    ColumnList<G...> /*groups*/) {
    (move_tile<Side, G>(view, first, tile, lane, records), ...);
  }

  template <class Side, Index G>
  __device__ __forceinline__ static void move_tile([[maybe_unused]] const View& view,
                                                   [[maybe_unused]] Index first,
                                                   [[maybe_unused]] uint4* tile,
                                                   [[maybe_unused]] unsigned lane,
                                                   [[maybe_unused]] unsigned records) {
    if constexpr (Side::template in_shared<G>) {
      using Tile = WarpTile<View::template stride_bytes<G>, warp_records>;
      auto* const global = reinterpret_cast<uint4*>(view.template element<G>({first, 0, 0}));
      uint4* const part = tile + Side::template tile_offset<G> / vector_bytes;
      const bool whole = !WideRecord<W> || records == warp_records;
      if constexpr (std::is_same_v<Side, In>) {
        whole ? Tile::fetch(global, part, lane) : Tile::fetch(global, part, lane, records);
      } else {
        whole ? Tile::write_back(global, part, lane)
              : Tile::write_back(global, part, lane, records);
      }
    }
  }
};

}  // namespace layoutbench::detail
