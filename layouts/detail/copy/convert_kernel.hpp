#pragma once

// One kernel converts between any two layouts of any record, driven by tables in its argument.
// A block takes a tile of records in three steps: it copies the tile's part of each source plane
// into shared memory as it is, rearranges it there into an image of the destination planes, and
// copies that out. Global memory so sees only contiguous 16-byte accesses, whatever the layouts.

#include <cuda_pipeline_primitives.h>

#include <layoutbench/layouts/detail/copy/conversion.hpp>

namespace layoutbench::detail {

/// Calls `visit(global, shared)` for each 16-byte chunk of the tile that starts at `start`.
template <unsigned Capacity, class Visit>
__device__ void each_chunk(const ConvertSide<Capacity>& side, Index start, unsigned tile_records,
                           std::byte* shared, Visit visit) {
  const Index index = side.first + start;
  const Position at = side.one_row ? Position{index, 0, index} : side.rows.split(index);
  const bool crosses_rows = at.column + tile_records > side.rows.divisor;
  const unsigned lanes = 1U << side.lane_bits;
  for (unsigned p = threadIdx.x >> side.lane_bits; p < side.plane_count;
       p += convert_threads >> side.lane_bits) {
    const ConvertPlane plane = side.planes[p];
    std::byte* const row = plane.base + at.row * plane.pitch_bytes;
    const Index row_bytes = side.rows.divisor * plane.stride_bytes;
    const unsigned chunks = tile_records * plane.stride_bytes / vector_bytes;
    for (unsigned chunk = threadIdx.x & (lanes - 1); chunk < chunks; chunk += lanes) {
      Index offset = at.column * plane.stride_bytes + chunk * vector_bytes;
      if (crosses_rows && offset >= row_bytes) {
        // What passes the row's end is less than a tile, so 32-bit division does.
        const auto over = static_cast<unsigned>(offset - row_bytes);
        const unsigned rows = over < row_bytes ? 0 : over / static_cast<unsigned>(row_bytes);
        offset = (rows + 1) * plane.pitch_bytes + over - rows * static_cast<unsigned>(row_bytes);
      }
      const unsigned spare = plane.padded_chunks == 0 ? 0 : chunk / plane.padded_chunks;
      visit(reinterpret_cast<uint4*>(row + offset),
            reinterpret_cast<uint4*>(shared + plane.image_bytes) + chunk + spare);
    }
  }
}

/// Calls `visit(Word{})` with the unsigned type of that size.
template <class Visit>
__device__ void with_word(unsigned word_bytes, Visit visit) {
  if (word_bytes == 4) {
    visit(std::uint32_t{});
  } else if (word_bytes == 8) {
    visit(std::uint64_t{});
  } else if (word_bytes == 1) {
    visit(std::uint8_t{});
  } else {
    visit(std::uint16_t{});
  }
}

template <unsigned Capacity>
__device__ void rearrange(const Conversion<Capacity>& job, std::byte* shared) {
  const unsigned lanes = 1U << job.move_lane_bits;
  const unsigned lane = threadIdx.x & (lanes - 1);
  for (unsigned m = threadIdx.x >> job.move_lane_bits; m < job.move_count;
       m += convert_threads >> job.move_lane_bits) {
    const ConvertMove move = job.moves[m];
    with_word(move.word_bytes, [&]<class Word>(Word) {
#pragma unroll 1
      for (unsigned word = 0; word < move.bytes; word += sizeof(Word)) {
        const unsigned from_step = lanes * move.from.image_stride_bytes;
        const unsigned to_step = lanes * move.to.image_stride_bytes;
        unsigned from = move.from.image_bytes + lane * move.from.image_stride_bytes + word;
        unsigned to = move.to.image_bytes + lane * move.to.image_stride_bytes + word;
        // Two records at a time, so that a store does not hold up the next load.
#pragma unroll 1
        for (unsigned r = lane; r < job.tile_records; r += 2 * lanes) {
          const Word first = *reinterpret_cast<const Word*>(shared + from);
          const Word second = *reinterpret_cast<const Word*>(shared + from + from_step);
          *reinterpret_cast<Word*>(shared + to) = first;
          *reinterpret_cast<Word*>(shared + to + to_step) = second;
          from += 2 * from_step;
          to += 2 * to_step;
        }
      }
    });
  }
}

template <unsigned Capacity>
__device__ std::byte* column_address(const ConvertSide<Capacity>& side, const ConvertEnd& end,
                                     Index record) {
  const Index index = side.first + record;
  const Position at = side.one_row ? Position{index, 0, index} : side.rows.split(index);
  const ConvertPlane& plane = side.planes[end.plane];
  return plane.base + at.row * plane.pitch_bytes + at.column * plane.stride_bytes +
         end.offset_bytes;
}

/// The general way, which also takes the last, partial tile.
template <unsigned Capacity>
__device__ void convert_by_words(const Conversion<Capacity>& job, Index start, unsigned records) {
  for (unsigned item = threadIdx.x; item < records * job.move_count; item += convert_threads) {
    const ConvertMove& move = job.moves[item / records];
    const std::byte* const from = column_address(job.from, move.from, start + item % records);
    std::byte* const to = column_address(job.to, move.to, start + item % records);
    with_word(move.word_bytes, [&]<class Word>(Word) {
#pragma unroll 1
      for (unsigned word = 0; word < move.bytes; word += sizeof(Word)) {
        *reinterpret_cast<Word*>(to + word) = *reinterpret_cast<const Word*>(from + word);
      }
    });
  }
}

template <unsigned Capacity>
__global__ void __launch_bounds__(convert_threads)
    convert_records(const __grid_constant__ Conversion<Capacity> job) {
  extern __shared__ uint4 convert_images[];
  auto* const shared = reinterpret_cast<std::byte*>(convert_images);
  const unsigned tile = job.tile_records;
  const Index start = Index{blockIdx.x} * tile;
  const Index left = job.count - start;
  if (!job.staged || left < tile) {
    convert_by_words(job, start, left < tile ? static_cast<unsigned>(left) : tile);
    return;
  }
  // Asynchronous copies keep the whole tile in flight without holding it in registers.
  const auto fetch = [](const uint4* global, uint4* image) {
    __pipeline_memcpy_async(image, global, sizeof(uint4));
  };
  each_chunk(job.from, start, tile, shared, fetch);
  if (job.backdrop == Backdrop::destination) {
    each_chunk(job.to, start, tile, shared, fetch);
  } else if (job.backdrop == Backdrop::zeros) {
    each_chunk(job.to, start, tile, shared, [](uint4*, uint4* image) { *image = uint4{}; });
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  rearrange(job, shared);
  __syncthreads();
  each_chunk(job.to, start, tile, shared, [](uint4* global, uint4* image) { *global = *image; });
}

}  // namespace layoutbench::detail
