#include <algorithm>
#include <layoutbench/layouts/detail/memory/cuda_handles.hpp>

#include "bench/backend/cuda/strands.hpp"

namespace layoutbench::detail {
namespace {

constexpr unsigned strand_threads = 256;

/// As many strands as fit the 4 KB that a kernel's arguments may take on any driver.
struct StrandTable {
  static constexpr Index capacity = 48;
  Strand each[capacity];
};

__host__ __device__ Index word_bytes(const Strand& strand) {
  return widest_word(reinterpret_cast<std::uintptr_t>(strand.start) | strand.bytes |
                     strand.stride_bytes | strand.pitch_bytes);
}

template <class Word>
__device__ void move_words(const Strand& strand, Packing packing) {
#ifdef __CUDA_ARCH__
  const Index words = strand.bytes / sizeof(Word);
  auto* const packed = reinterpret_cast<Word*>(strand.packed);
  for (Index w = Index{blockIdx.x} * strand_threads + threadIdx.x; w < words * strand.count;
       w += Index{gridDim.x} * strand_threads) {
    Word* const in_layout = reinterpret_cast<Word*>(strand.address(w / words)) + w % words;
    // Streaming accesses are the first to leave L2, so the packed bytes do not push the data out.
    if (packing == Packing::pack) {
      __stcs(packed + w, *in_layout);
    } else {
      *in_layout = __ldcs(packed + w);
    }
  }
#endif
}

__global__ void move_strands(const __grid_constant__ StrandTable table, Packing packing) {
  const Strand& strand = table.each[blockIdx.y];
  switch (word_bytes(strand)) {
    case 1:
      return move_words<unsigned char>(strand, packing);
    case 2:
      return move_words<unsigned short>(strand, packing);
    case 4:
      return move_words<unsigned>(strand, packing);
    case 8:
      return move_words<uint2>(strand, packing);
    default:
      return move_words<uint4>(strand, packing);
  }
}

}  // namespace

void queue_strands(std::span<const Strand> strands, Packing packing, Stream stream) {
  // Enough to fill any GPU; the threads stride over the rest.
  constexpr Index most_blocks = 4096;
  for (Index first = 0; first < strands.size(); first += StrandTable::capacity) {
    const Index count = std::min(Index{StrandTable::capacity}, strands.size() - first);
    StrandTable table{};
    Index words = 1;
    for (Index s = 0; s < count; ++s) {
      const Strand& strand = table.each[s] = strands[first + s];
      words = std::max(words, strand.count * strand.bytes / word_bytes(strand));
    }
    const dim3 blocks(std::min(divide_up(words, strand_threads), most_blocks), count);
    void* arguments[] = {&table, &packing};
    LAYOUTBENCH_DETAIL_CUDA(cudaLaunchKernel(reinterpret_cast<const void*>(move_strands), blocks,
                                             dim3(strand_threads), arguments, 0, stream));
  }
}

}  // namespace layoutbench::detail
