#pragma once

// One run of a body over a plain array, with no regard for its declared fields. All pointers are
// addresses of the backend on which it runs.

#include <layoutbench/kernels/workload.hpp>
#include <optional>
#include <string>

namespace layoutbench::detail {

/// Changes a byte of the other records that the body reads, to `(byte & keep) ^ flip`.
struct ByteMask {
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
struct BadIndex {
  enum class Of { record, column, element };

  Index at_index;
  Of what;
  Index value;
  Index bound;

  [[nodiscard]] std::string message() const;
};

struct RecordLog {
  unsigned long long reads;
  unsigned long long bad_indices;
  BadIndex first_bad_index;
};

struct RecordCall {
  /// The place of the first record. With `indices`, each record has its index from there.
  Place place;
  Index count;
  const Index* indices;
  /// `count` records to change in place, and their results.
  std::byte* records;
  std::byte* results;
  /// All records as they were, for a body that reads others.
  const std::byte* all;
  const std::byte* params;
  /// Null, or a mask for each byte of a record.
  const ByteMask* masks;
  RecordLog* log;
  /// Null, or room for the first `read_capacity` reads of other records, in any order.
  OtherRead* reads;
  Index read_capacity;
};

/// What a launch does to one record, as code that can run on any chunk of a plain array. A subject
/// with one has generated records with declared fields, and may have a second collection for what
/// the function returns.
struct RecordFunction {
  /// Runs on `count` of the call's records. Null for a body that is `device_only`.
  void (*on_host)(const RecordCall& call, Index first, Index count) = nullptr;
  /// Null without nvcc.
  void (*on_device)(const RecordCall& call, Stream stream) = nullptr;
  bool pairwise = false;
  bool reads_around = false;
  /// See `CopiesArrays`.
  bool copies_arrays = false;
  /// The columns that it visits in each row of a grid; 0 for all.
  Index grid_columns = 0;
  /// The useful bytes of each record, in place of what the declared fields add up to.
  std::optional<double> useful_bytes{};

  [[nodiscard]] bool reads_others() const { return reads_around || pairwise; }
};

}  // namespace layoutbench::detail
