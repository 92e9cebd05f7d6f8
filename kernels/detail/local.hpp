#pragma once

#include <cstring>
#include <layoutbench/layouts/detail/basics.hpp>
#include <type_traits>

namespace layoutbench::detail {

/// A record that no constructor has touched. Fields that are not loaded read as zero.
template <class Record>
struct Local {
  alignas(Record) unsigned char bytes[sizeof(Record)] = {};

  LAYOUTBENCH_DETAIL_INLINE Record& operator*() { return *reinterpret_cast<Record*>(bytes); }
};

template <Index Bytes>
struct alignas(Bytes) Word {
  using Lane = std::conditional_t<Bytes == 1, std::uint8_t,
                                  std::conditional_t<Bytes == 2, std::uint16_t, std::uint32_t>>;
  Lane lanes[Bytes / sizeof(Lane)];
};

/// nvcc would copy to or from a byte pointer a byte at a time, so memory is accessed in words.
template <Index Bytes, Index Alignment>
LAYOUTBENCH_DETAIL_INLINE void load_bytes(void* local, const std::byte* memory) {
#ifdef __CUDA_ARCH__
  LAYOUTBENCH_DETAIL_UNROLL
  for (Index offset = 0; offset < Bytes; offset += Alignment) {
    const Word<Alignment> word = *reinterpret_cast<const Word<Alignment>*>(memory + offset);
    memcpy(static_cast<char*>(local) + offset, &word, Alignment);
  }
#else
  std::memcpy(local, memory, Bytes);
#endif
}

template <Index Bytes, Index Alignment>
LAYOUTBENCH_DETAIL_INLINE void store_bytes(std::byte* memory, const void* local) {
#ifdef __CUDA_ARCH__
  LAYOUTBENCH_DETAIL_UNROLL
  for (Index offset = 0; offset < Bytes; offset += Alignment) {
    Word<Alignment> word;
    memcpy(&word, static_cast<const char*>(local) + offset, Alignment);
    *reinterpret_cast<Word<Alignment>*>(memory + offset) = word;
  }
#else
  std::memcpy(memory, local, Bytes);
#endif
}

}  // namespace layoutbench::detail
