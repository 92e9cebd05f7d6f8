#pragma once

#include <cuda_pipeline_primitives.h>

#include <layoutbench/kernels/body/visitor.hpp>
#include <layoutbench/kernels/loops/shared_view.hpp>

namespace layoutbench::detail {

/// For arrays of structs: a warp copies `32 * Depth` records to shared memory in contiguous 16-byte
/// chunks and works on them there. It pays when nearly every sector has to be moved anyway. With
/// `WriteBack` the records return the same way; otherwise the stored fields go straight out.
template <class W, class LayoutView, Index Depth, bool WriteBack, unsigned Threads>
struct StagedLoop {
  using View = LayoutView;
  static constexpr Geometry geometry{"staged", Threads, 1, Depth};

  static constexpr Index stride = View::template stride_bytes<0>;
  static constexpr unsigned warp_records = warp_threads * Depth;
  static constexpr unsigned chunks = warp_records * stride / vector_bytes;
  static constexpr unsigned tile_chunks = warp_records * staged_stride(stride) / vector_bytes;
  /// A body that overwrites whole records has nothing to fetch.
  static constexpr bool fetches = field_bytes<W, WritesOf<W>> < stride;

  using TileView = SharedView<View, staged_stride(stride)>;

  static constexpr unsigned lane_chunks = divide_up(chunks, warp_threads);

  /// Calls `move(step, global, shared)` for each of this lane's chunks.
  template <class Move>
  __device__ static void each_chunk(uint4* global, uint4* tile, unsigned lane, Move move) {
#pragma unroll
    for (unsigned step = 0; step < lane_chunks; ++step) {
      const unsigned chunk = step * warp_threads + lane;
      if ((step + 1) * warp_threads <= chunks || chunk < chunks) {
        if constexpr (tile_chunks == chunks) {
          move(step, global + chunk, tile + chunk);
        } else {
          move(step, global + chunk, tile + chunk + chunk / unsigned{stride / vector_bytes});
        }
      }
    }
  }

  __device__ static void fetch(uint4* global, uint4* tile, unsigned lane) {
    if constexpr (tile_chunks == chunks || lane_chunks > 16) {
      each_chunk(global, tile, lane, [](unsigned, const uint4* from, uint4* to) {
        __pipeline_memcpy_async(to, from, sizeof(uint4));
      });
      __pipeline_commit();
      __pipeline_wait_prior(0);
    } else {
      // Asynchronous copies slow down when their targets have gaps, so these go through registers.
      uint4 held[lane_chunks];
      each_chunk(global, tile, lane,
                 [&](unsigned s, const uint4* from, uint4*) { held[s] = *from; });
      each_chunk(global, tile, lane, [&](unsigned s, const uint4*, uint4* to) { *to = held[s]; });
    }
    __syncwarp();
  }

  template <class Visit>
  __device__ __forceinline__ static void run(const Visit& visitor, Index block, unsigned thread) {
    __shared__ uint4 tiles[Threads / warp_threads][tile_chunks];
    const Sweep& sweep = visitor.job.sweep;
    const unsigned lane = thread % warp_threads;
    const Index first = (block * Threads + thread - lane) * Depth;
    if (first + warp_records > sweep.count) {
      visitor.visit_each(first + lane, warp_threads, sweep.count);
      return;
    }
    const TileView staged(tiles[thread / warp_threads]);
    auto* const global =
        reinterpret_cast<uint4*>(in_global_memory(visitor.view.planes[0]) + first * stride);
    void* const results = visitor.job.results;
    if constexpr (fetches) {
      fetch(global, staged.tile, lane);
    }
#pragma unroll 1
    for (unsigned r = lane; r < warp_records; r += warp_threads) {
      const Position in_tile{r, 0, 0};
      const Position at = sweep.rows.split(first + r);
      Local<RecordOf<W>> record;
      Access<RecordOf<W>, TileView, Loaded<W>>::load(staged, in_tile, &record);
      const auto result = visitor.apply(record, at);
      if constexpr (WriteBack) {
        put<Stored<W>>(staged, in_tile, record);
      } else {
        put<Stored<W>>(visitor.view, at, record);
      }
      Visit::deliver(results, at, result);
    }
    if constexpr (WriteBack) {
      __syncwarp();
      each_chunk(global, staged.tile, lane,
                 [](unsigned, uint4* to, const uint4* from) { *to = *from; });
    }
  }
};

}  // namespace layoutbench::detail
