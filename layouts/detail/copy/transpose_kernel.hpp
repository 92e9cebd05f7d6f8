#pragma once

// The kernel for the table of transposition.hpp. A block takes a tile of records.

#include <layoutbench/layouts/detail/copy/convert_kernel.hpp>
#include <layoutbench/layouts/detail/copy/transposition.hpp>

namespace layoutbench::detail {

/// Only the last tile has chunks that are cut short.
__device__ __noinline__ inline uint4 load_short(const void* from, int bytes) {
  uint4 chunk{};
  memcpy(&chunk, from, max(bytes, 0));
  return chunk;
}

__device__ __noinline__ inline void store_short(void* to, uint4 chunk, int bytes) {
  memcpy(to, &chunk, max(bytes, 0));
}

__device__ inline void store_chunk(void* to, uint4 chunk, int bytes) {
  if (bytes >= 16) {
    *in_global_memory(static_cast<uint4*>(to)) = chunk;
  } else {
    store_short(to, chunk, bytes);
  }
}

/// Constants are the quicker while they fit their cache. A longer table would halve the rate.
inline constexpr unsigned most_constant_strips = 400;

template <bool LongTable>
class TransposedTile {
 public:
  __device__ TransposedTile(const Transposition& job, uint4* image)
      : job_(job),
        image_(image),
        start_(Index{blockIdx.x} * job.tile_records()),
        records_(static_cast<unsigned>(min(job.count - start_, Index{job.tile_records()}))),
        items_(job.strip_count * job.strip_chunks),
        strips_(job.strips) {
    if constexpr (LongTable) {
      // This hides that they are constants.
      asm("" : "+l"(strips_));
    }
  }

  __device__ void load_structs() const {
    each_struct_chunk([](const uint4* global, uint4* image, int bytes) {
      if (bytes >= 16) {
        __pipeline_memcpy_async(image, global, sizeof(uint4));
      } else {
        *image = load_short(global, bytes);
      }
    });
    __pipeline_commit();
    __pipeline_wait_prior(0);
  }

  __device__ void clear_structs() const {
    each_struct_chunk([](uint4*, uint4* image, int) { *image = uint4{}; });
  }

  __device__ void store_structs() const {
    each_struct_chunk(
        [](uint4* global, uint4* image, int bytes) { store_chunk(global, *image, bytes); });
  }

  __device__ void load_parts() const {
    constexpr unsigned in_flight = 4;
    for (unsigned item = threadIdx.x; item < items_; item += in_flight * blockDim.x) {
      // Past the end, the last chunk is moved again, which is cheaper than a branch.
      const auto item_at = [&](unsigned k) { return min(item + k * blockDim.x, items_ - 1); };
      Strip strips[in_flight];
      StripChunk chunks[in_flight];
      uint4 values[in_flight];
#pragma unroll
      for (unsigned k = 0; k < in_flight; ++k) {
        strips[k] = strip_of(item_at(k));
      }
#pragma unroll
      for (unsigned k = 0; k < in_flight; ++k) {
        chunks[k] = job_.locate(strips[k], item_at(k), start_, records_);
        values[k] = chunks[k].used_bytes >= 16
                        ? __ldcg(reinterpret_cast<const uint4*>(chunks[k].address))
                        : load_short(chunks[k].address, chunks[k].used_bytes);
      }
#pragma unroll
      for (unsigned k = 0; k < in_flight; ++k) {
        if (item + k * blockDim.x < items_) {
          each_word(strips[k], chunks[k], values[k], [](auto& image, auto word) { image = word; });
        }
      }
    }
  }

  __device__ void store_parts() const {
    Strip next = strip_of(min(threadIdx.x, items_ - 1));
#pragma unroll 1
    for (unsigned item = threadIdx.x; item < items_; item += blockDim.x) {
      const Strip strip = next;
      next = strip_of(min(item + blockDim.x, items_ - 1));
      const StripChunk chunk = job_.locate(strip, item, start_, records_);
      uint4 value{};
      each_word(strip, chunk, value, [](auto image, auto& word) { word = image; });
      store_chunk(chunk.address, value, chunk.used_bytes);
    }
  }

 private:
  [[nodiscard]] __device__ Strip strip_of(unsigned item) const {
    const uint4 bits = reinterpret_cast<const uint4*>(strips_)[job_.by_strip.quotient(item)];
    Strip strip;
    memcpy(&strip, &bits, sizeof strip);
    return strip;
  }

  /// Calls `visit(global, shared, bytes)` for each chunk of the structs.
  template <class Visit>
  __device__ void each_struct_chunk(Visit visit) const {
    auto* const global = reinterpret_cast<uint4*>(job_.structs + start_ * job_.struct_bytes);
    const unsigned bytes = records_ * job_.struct_bytes;
#pragma unroll 1
    for (unsigned c = threadIdx.x; 16 * c < bytes; c += blockDim.x) {
      visit(global + c, image_ + (c + job_.spares.quotient(c)), static_cast<int>(bytes - 16 * c));
    }
  }

  /// Calls `visit(word in shared memory, word of value)` for each word of a chunk.
  template <class Visit>
  __device__ void each_word(const Strip& strip, const StripChunk& chunk, uint4& value,
                            Visit visit) const {
    with_word(job_.word_bytes(strip), [&]<class Word>(Word) {
      Word words[sizeof(uint4) / sizeof(Word)];
      memcpy(words, &value, sizeof words);
      const auto walk = [&](auto step) {
        unsigned at = chunk.image_bytes;
#pragma unroll
        for (Word& word : words) {
          visit(*reinterpret_cast<Word*>(reinterpret_cast<std::byte*>(image_) + at), word);
          at += step();
        }
      };
      if (strip.bytes == sizeof(Word)) {
        walk([&] { return job_.struct_bytes; });
      } else {
        unsigned left = strip.bytes - chunk.in_part_bytes;
        walk([&] {
          const bool is_last = left == sizeof(Word);
          left = is_last ? strip.bytes : left - unsigned{sizeof(Word)};
          return unsigned{sizeof(Word)} + (is_last ? job_.struct_bytes - strip.bytes : 0);
        });
      }
      memcpy(&value, words, sizeof words);
    });
  }

  const Transposition& job_;
  uint4* image_;
  Index start_;
  unsigned records_;
  unsigned items_;
  const Strip* strips_;
};

template <bool ToStructs, bool LongTable>
__global__ void __launch_bounds__(2 * convert_threads, ToStructs ? 2 : 4)
    transpose_records(const __grid_constant__ Transposition job) {
  extern __shared__ uint4 convert_images[];
  const TransposedTile<LongTable> tile(job, convert_images);
  if (!ToStructs || job.backdrop == Backdrop::destination) {
    tile.load_structs();
  } else if (job.backdrop == Backdrop::zeros) {
    tile.clear_structs();
  }
  __syncthreads();
  if constexpr (ToStructs) {
    tile.load_parts();
    __syncthreads();
    tile.store_structs();
  } else {
    tile.store_parts();
  }
}

}  // namespace layoutbench::detail
