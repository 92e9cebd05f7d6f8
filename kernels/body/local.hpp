#pragma once

#include <bit>
#include <cstring>
#include <layoutbench/layouts/detail/basics.hpp>
#include <tuple>

namespace layoutbench::detail {

/// A record that no constructor has touched. Fields that are not loaded read as zero.
template <class Record>
struct Local {
  alignas(Record) unsigned char bytes[sizeof(Record)] = {};

  LAYOUTBENCH_DETAIL_INLINE Record& operator*() { return *reinterpret_cast<Record*>(bytes); }
};

/// One integer for each width. nvcc takes a struct or a `uint4` apart, and on some routes does not
/// put it together again, so that a 16-byte store becomes four.
template <Index Bytes>
using Word = std::tuple_element_t<
    std::countr_zero(Bytes),
    std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, __uint128_t>>;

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
