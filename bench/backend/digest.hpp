#pragma once

// A 64-bit sum for each column, over a hash of every value with its record's index. It does not
// depend on the layout, so equal digests say that two data sets hold the same records.

#include <cstring>
#include <layoutbench/bench/setup.hpp>
#include <layoutbench/layouts/detail/address/mapping.hpp>

namespace layoutbench::detail {

using Digest = std::vector<std::uint64_t>;

template <class Word>
LAYOUTBENCH_DETAIL_INLINE std::uint64_t hash_value(const std::byte* value, Index bytes,
                                                   Index index) {
  std::uint64_t hash = (index + 1) * golden_gamma;
  for (Index offset = 0; offset < bytes; offset += sizeof(Word)) {
    Word word;
#ifdef __CUDA_ARCH__
    word = *reinterpret_cast<const Word*>(value + offset);
#else
    std::memcpy(&word, value + offset, sizeof(Word));
#endif
    hash = scramble(hash + word);
  }
  return hash;
}

/// Calls `use(Word{})` with the word in which a column is hashed.
template <class Use>
auto with_hash_word(const Column& column, Use use) {
  return column.alignment >= 8   ? use(std::uint64_t{})
         : column.alignment == 4 ? use(std::uint32_t{})
         : column.alignment == 2 ? use(std::uint16_t{})
                                 : use(std::uint8_t{});
}

/// `first` is the index that the mapping's record 0 has in the whole.
Digest digest_on_host(const Mapping& mapping, Index first = 0);

/// A sum over the records, of a hash that goes through all columns of each.
std::uint64_t order_free_digest_on_host(const Mapping& mapping);

void add_digest(Digest& sum, const Digest& part);

}  // namespace layoutbench::detail
