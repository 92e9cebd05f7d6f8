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

/// The neighbouring tiles will need the rest of the 256 bytes.
__device__ inline uint4 load_chunk(const void* from) {
#if __CUDA_ARCH__ >= 800
  uint4 chunk;
  asm volatile("ld.global.cg.L2::256B.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(chunk.x), "=r"(chunk.y), "=r"(chunk.z), "=r"(chunk.w)
               : "l"(from));
  return chunk;
#else
  return __ldcg(static_cast<const uint4*>(from));
#endif
}

class TransposedTile {
 public:
  __device__ TransposedTile(const Transposition& job, const Strip* strips, uint4* image)
      : job_(job),
        image_(image),
        start_(Index{blockIdx.x} * job.tile_records()),
        records_(static_cast<unsigned>(min(job.count - start_, Index{job.tile_records()}))),
        items_(job.items()),
        strips_(strips) {
    // This hides that they are constants: a table that outgrows their cache would halve the rate.
    asm("" : "+l"(strips_));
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
    prefetch_structs();
    __pipeline_wait_prior(0);
  }

  __device__ void store_structs() const {
    each_struct_chunk(
        [](uint4* global, uint4* image, int bytes) { store_chunk(global, *image, bytes); });
  }

  __device__ void load_parts() const {
    if (records_ == job_.tile_records()) {
      load_parts<4>([](const StripChunk& chunk) { return load_chunk(chunk.address); });
    } else {
      load_parts<1>([](const StripChunk& chunk) {
        return chunk.used_bytes >= 16 ? load_chunk(chunk.address)
                                      : load_short(chunk.address, chunk.used_bytes);
      });
    }
  }

  __device__ void store_parts() const {
    Entry next = entry(threadIdx.x);
#pragma unroll 1
    for (unsigned item = threadIdx.x; item < items_; item += blockDim.x) {
      const Entry own = next;
      next = entry(item + blockDim.x);
      const StripChunk chunk = job_.locate(own.strip, own.chunk, start_, records_);
      uint4 value{};
      each_word(own.strip, chunk, value, [](auto image, auto& word) { word = image; });
      store_chunk(chunk.address, value, chunk.used_bytes);
    }
  }

 private:
  struct Entry {
    Strip strip;
    unsigned chunk;
  };

  /// Past the end it is the last one again, which is cheaper than a branch.
  [[nodiscard]] __device__ Entry entry(unsigned number) const {
    const StripItem item = job_.item(min(number, items_ - 1));
    const uint4 bits = reinterpret_cast<const uint4*>(strips_)[item.strip];
    Entry found{{}, item.chunk};
    memcpy(&found.strip, &bits, sizeof bits);
    return found;
  }

  /// With that many loads in flight for each thread, which a branch between them would prevent.
  /// The padding is cleared while the first are on their way.
  template <unsigned InFlight, class Load>
  __device__ void load_parts(Load load) const {
    for (unsigned done = 0; done < items_; done += InFlight * blockDim.x) {
      const auto number = [&](unsigned k) { return done + k * blockDim.x + threadIdx.x; };
      Entry entries[InFlight];
      StripChunk chunks[InFlight];
      uint4 values[InFlight];
#pragma unroll
      for (unsigned k = 0; k < InFlight; ++k) {
        entries[k] = entry(number(k));
      }
#pragma unroll
      for (unsigned k = 0; k < InFlight; ++k) {
        chunks[k] = job_.locate(entries[k].strip, entries[k].chunk, start_, records_);
        values[k] = load(chunks[k]);
      }
      if (done == 0 && job_.backdrop == Backdrop::zeros) {
        each_struct_chunk([](uint4*, uint4* image, int) { *image = uint4{}; });
        __syncthreads();
      }
#pragma unroll
      for (unsigned k = 0; k < InFlight; ++k) {
        if (number(k) < items_) {
          each_word(entries[k].strip, chunks[k], values[k],
                    [](auto& image, auto word) { image = word; });
        }
      }
    }
  }

  /// For a later block, so that DRAM stays busy while this one rearranges.
  __device__ void prefetch_structs() const {
    const Index first = start_ * job_.struct_bytes + job_.ahead_bytes;
    const unsigned bytes = records_ * job_.struct_bytes;
    if (first + bytes <= job_.count * job_.struct_bytes) {
      for (unsigned at = threadIdx.x * unsigned{line_bytes}; at < bytes;
           at += blockDim.x * unsigned{line_bytes}) {
        asm volatile("prefetch.global.L2 [%0];" ::"l"(job_.structs + first + at));
      }
    }
  }

  /// Calls `visit(global, shared, bytes)` for each chunk of the structs.
  template <class Visit>
  __device__ void each_struct_chunk(Visit visit) const {
    auto* const global = reinterpret_cast<uint4*>(job_.structs + start_ * job_.struct_bytes);
    const unsigned bytes = records_ * job_.struct_bytes;
#pragma unroll 1
    for (unsigned c = threadIdx.x; 16 * c < bytes; c += blockDim.x) {
      visit(global + c, image_ + job_.image_chunk(c), static_cast<int>(bytes - 16 * c));
    }
  }

  /// Calls `visit(word in shared memory, word of value)` for each word of a chunk.
  template <class Visit>
  __device__ void each_word(const Strip& strip, const StripChunk& chunk, uint4& value,
                            Visit visit) const {
    with_word(job_.word_bytes(strip.offset_bytes, strip.bytes), [&]<class Word>(Word) {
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
        walk([&] { return job_.image_stride_bytes; });
      } else {
        unsigned left = strip.bytes - chunk.in_part_bytes;
        walk([&] {
          const bool is_last = left == sizeof(Word);
          left = is_last ? strip.bytes : left - unsigned{sizeof(Word)};
          return unsigned{sizeof(Word)} + (is_last ? job_.image_stride_bytes - strip.bytes : 0);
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

inline constexpr unsigned transpose_max_threads = 512;

template <bool ToStructs, Index Capacity>
__global__ void __launch_bounds__(transpose_max_threads, ToStructs ? 2 : 4)
    transpose_records(const __grid_constant__ Transposition job,
                      const __grid_constant__ StripTable<Capacity> table) {
  extern __shared__ uint4 convert_images[];
  const TransposedTile tile(job, table.strips, convert_images);
  if (!ToStructs || job.backdrop == Backdrop::destination) {
    tile.load_structs();
    __syncthreads();
  }
  if constexpr (ToStructs) {
    tile.load_parts();
    __syncthreads();
    tile.store_structs();
  } else {
    tile.store_parts();
  }
}

}  // namespace layoutbench::detail
