#pragma once

// One run of a body over a plain array, with no regard for its declared fields. All pointers are
// addresses of the backend on which it runs.

#include <layoutbench/kernels/workload.hpp>
#include <string>

namespace layoutbench::detail {

/// Changes a byte of the other records that the body reads, to `(byte & keep) ^ flip`.
struct Disguise {
  std::uint8_t keep = 0xff;
  std::uint8_t flip = 0;
};

/// Columns of another record that the body has read; none stands for all its `Reads`.
struct OtherRead {
  Index index;
  std::uint32_t first_column;
  std::uint32_t columns;
};

/// A read with an index that is out of range.
struct Stray {
  enum class Of { record, column, element };

  Index at_index;
  Of what;
  Index value;
  Index bound;

  [[nodiscard]] std::string message() const;
};

struct ReferenceLog {
  unsigned long long reads;
  unsigned long long strays;
  Stray first_stray;
};

struct ReferenceCall {
  /// Of the first record. With `indices`, those replace its index.
  Place place;
  Index count;
  const Index* indices;
  /// `count` records to change in place, and their results.
  std::byte* records;
  std::byte* results;
  /// All records as they were, for a body that reads others.
  const std::byte* all;
  const std::byte* params;
  /// Null, or one for each byte of a record.
  const Disguise* disguises;
  ReferenceLog* log;
  /// Null, or room for the first `read_capacity` reads of other records, in any order.
  OtherRead* reads;
  Index read_capacity;
};

}  // namespace layoutbench::detail
