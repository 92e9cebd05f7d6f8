#include "bench/backend/digest.hpp"

#include <mutex>

#include "bench/backend/parallel.hpp"

namespace layoutbench::detail {

Digest digest_on_host(const Mapping& mapping, Index first) {
  Digest total(mapping.slots.size());
  std::mutex mutex;
  const Index slice = std::max<Index>(256, 256 * 1024 / mapping.record.bytes);
  for_slices(mapping.count, slice, [&](Index start, Index count) {
    Digest sums(total.size());
    for (Index index = start, run = 0; index < start + count; index += run) {
      run = std::min(start + count - index, mapping.row_records - index % mapping.row_records);
      for (Index c = 0; c < sums.size(); ++c) {
        const Column& column = mapping.record.columns[c];
        const std::byte* const values = mapping.address(c, index);
        const Index stride = mapping.plane_of(c).stride_bytes;
        sums[c] += with_hash_word(column, [&]<class Word>(Word) {
          std::uint64_t sum = 0;
          for (Index i = 0; i < run; ++i) {
            sum += hash_value<Word>(values + i * stride, column.bytes, first + index + i);
          }
          return sum;
        });
      }
    }
    const std::lock_guard lock(mutex);
    add_digest(total, sums);
  });
  return total;
}

std::uint64_t order_free_digest_on_host(const Mapping& mapping) {
  std::uint64_t sum = 0;
  for (Index i = 0; i < mapping.count; ++i) {
    std::uint64_t hash = 0;
    for (Index c = 0; c < mapping.slots.size(); ++c) {
      hash = hash_value<std::uint8_t>(mapping.address(c, i), mapping.record.columns[c].bytes, hash);
    }
    sum += hash;
  }
  return sum;
}

void add_digest(Digest& sum, const Digest& part) {
  sum.resize(part.size());
  for (Index c = 0; c < part.size(); ++c) {
    sum[c] += part[c];
  }
}

}  // namespace layoutbench::detail
