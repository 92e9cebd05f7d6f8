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
  const Position at = position_of(side, start);
  const bool crosses_rows = at.column + tile_records > side.rows.divisor;
  const unsigned lanes = 1U << side.lane_bits;
  for (unsigned r = threadIdx.x >> side.lane_bits; r < side.run_count;
       r += convert_threads >> side.lane_bits) {
    const PlaneRun run = side.runs[r];
    std::byte* const row = run.base + at.row * run.pitch_bytes;
    const Index start_bytes = at.column * run.stride_bytes;
    auto* const image = reinterpret_cast<uint4*>(shared + run.image_bytes);
    const auto in_plane = [&](unsigned chunk) {
      return start_bytes + (chunk & ((1U << run.plane_bits) - 1)) * vector_bytes;
    };
    const auto global = [&](unsigned chunk, Index offset) {
      return reinterpret_cast<uint4*>(row +
                                      ((chunk >> run.plane_bits) * run.plane_step_bytes + offset));
    };
    unsigned chunk = threadIdx.x & (lanes - 1);
    // The usual case has a loop of its own: on fast memory, instructions set the pace.
    if (!crosses_rows && run.padded_chunks == 0) {
#pragma unroll 1
      for (; chunk < run.chunks; chunk += lanes) {
        visit(global(chunk, in_plane(chunk)), image + chunk);
      }
      continue;
    }
    const Index row_bytes = side.rows.divisor * run.stride_bytes;
#pragma unroll 1
    for (; chunk < run.chunks; chunk += lanes) {
      Index offset = in_plane(chunk);
      if (crosses_rows && offset >= row_bytes) {
        // What passes the row's end is less than a tile, so 32-bit division does.
        const auto over = static_cast<unsigned>(offset - row_bytes);
        const unsigned rows = over < row_bytes ? 0 : over / static_cast<unsigned>(row_bytes);
        offset = (rows + 1) * run.pitch_bytes + over - rows * static_cast<unsigned>(row_bytes);
      }
      const unsigned spare = run.padded_chunks == 0 ? 0 : chunk / run.padded_chunks;
      visit(global(chunk, offset), image + chunk + spare);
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
    const unsigned from_step = lanes * move.from.image_stride_bytes;
    const unsigned to_step = lanes * move.to.image_stride_bytes;
    with_word(move.word_bytes, [&]<class Word>(Word) {
    // Two records at a time, so that a store does not hold up the next load.
#pragma unroll 1
      for (unsigned r = lane; r < job.tile_records; r += 2 * lanes) {
        const std::byte* from = shared + (move.from.image_bytes + r * move.from.image_stride_bytes);
        std::byte* to = shared + (move.to.image_bytes + r * move.to.image_stride_bytes);
        unsigned left = move.words;
#pragma unroll 1
        do {
          const Word first = *reinterpret_cast<const Word*>(from);
          const Word second = *reinterpret_cast<const Word*>(from + from_step);
          *reinterpret_cast<Word*>(to) = first;
          *reinterpret_cast<Word*>(to + to_step) = second;
          from += move.from.image_word_step_bytes;
          to += move.to.image_word_step_bytes;
        } while (--left > 0);
      }
    });
  }
}

/// The general way, which also takes the last, partial tile.
template <unsigned Capacity>
__device__ void convert_by_words(const Conversion<Capacity>& job, Index start, unsigned records) {
  for (unsigned item = threadIdx.x; item < records * job.move_count; item += convert_threads) {
    const ConvertMove& move = job.moves[item / records];
    const Index record = start + item % records;
    const SpacedWords from = words_of(job.from, move.from, move.word_bytes, record);
    const SpacedWords to = words_of(job.to, move.to, move.word_bytes, record);
    with_word(move.word_bytes, [&]<class Word>(Word) {
#pragma unroll 1
      for (unsigned word = 0; word < move.words; ++word) {
        *reinterpret_cast<Word*>(to.first + word * to.step_bytes) =
            *reinterpret_cast<const Word*>(from.first + word * from.step_bytes);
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
