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
  const Index left_in_row = side.rows.divisor - at.column;
  const auto visit_run = [&](const PlaneRun& run, unsigned chunk, unsigned end, unsigned step) {
    std::byte* const first = run.base + at.row * run.pitch_bytes + at.column * run.stride_bytes;
    auto* const image = reinterpret_cast<uint4*>(shared + run.image_bytes);
    const Index plane_gap_bytes = run.plane_step_bytes - tile_records * run.stride_bytes;
    const auto walk = [&](auto row_gaps) {
#pragma unroll 1
      for (; chunk < end; chunk += step) {
        const Index gaps_bytes = (chunk >> run.plane_bits) * plane_gap_bytes + row_gaps();
        visit(reinterpret_cast<uint4*>(first + gaps_bytes) + chunk,
              image + (chunk + run.spares.quotient(chunk)));
      }
    };
    // A tile in one row gets a loop of its own: on fast memory, instructions set the pace.
    if (left_in_row >= tile_records) {
      walk([] { return Index{0}; });
      return;
    }
    const auto in_first_row =
        static_cast<unsigned>(left_in_row) * run.stride_bytes / unsigned{vector_bytes};
    const Index row_gap_bytes = run.pitch_bytes - side.rows.divisor * run.stride_bytes;
    walk([&] {
      const unsigned in_plane = chunk & ((1U << run.plane_bits) - 1);
      const unsigned row =
          in_plane < in_first_row ? 0 : 1 + run.rows.quotient(in_plane - in_first_row);
      return row * row_gap_bytes;
    });
  };
  each_share(side.runs, side.shares, threadIdx.x, visit_run);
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

/// One end of a move in shared memory. Its items are the first half of the tile, word after word.
struct ImageItems {
  std::byte* first;
  int stride_bytes;
  int half_bytes;
  int word_gap_bytes;

  __device__ ImageItems(std::byte* shared, const ConvertEnd& end, int half_records)
      : first(shared + end.image_bytes),
        stride_bytes(end.image_stride_bytes),
        half_bytes(half_records * stride_bytes),
        word_gap_bytes(end.image_word_step_bytes - half_bytes) {}

  template <class Word>
  [[nodiscard]] __device__ Word& at(int item, int word, int half) const {
    return *reinterpret_cast<Word*>(
        first + (item * stride_bytes + word * word_gap_bytes + half * half_bytes));
  }
};

template <unsigned Capacity>
__device__ void rearrange(const Conversion<Capacity>& job, std::byte* shared) {
  const auto half = static_cast<int>(job.tile_records / 2);
  const int half_bits = __popc(half - 1);
  const auto move_items = [&](const ConvertMove& move, int item, int end, int step) {
    const ImageItems from(shared, move.from, half);
    const ImageItems to(shared, move.to, half);
    with_word(move.word_bytes, [&]<class Word>(Word) {
#pragma unroll 1
      for (; item < end; item += step) {
        // Two records at a time, so that a store does not hold up the next load.
        const int word = item >> half_bits;
        const Word first = from.at<Word>(item, word, 0);
        const Word second = from.at<Word>(item, word, 1);
        to.at<Word>(item, word, 0) = first;
        to.at<Word>(item, word, 1) = second;
      }
    });
  };
  each_share(job.moves, job.move_shares, threadIdx.x, move_items);
}

/// The general way, which also takes the last, partial tile.
template <unsigned Capacity>
__device__ void convert_by_words(const Conversion<Capacity>& job, Index start, unsigned records) {
  unsigned m = 0;
  unsigned words_before = 0;
  for (Index item = threadIdx.x; item < Index{records} * job.words; item += convert_threads) {
    const Index record = start + item % records;
    auto word = static_cast<unsigned>(item / records) - words_before;
    for (; word >= job.moves[m].words; ++m) {
      word -= job.moves[m].words;
      words_before += job.moves[m].words;
    }
    const ConvertMove& move = job.moves[m];
    const std::byte* const from = word_address(job.from, move.from, record, word, move.word_bytes);
    std::byte* const to = word_address(job.to, move.to, record, word, move.word_bytes);
    with_word(move.word_bytes, [&]<class Word>(Word) {
      *reinterpret_cast<Word*>(to) = *reinterpret_cast<const Word*>(from);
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
