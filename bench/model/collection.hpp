#pragma once

#include <layoutbench/bench/model/workload_info.hpp>

namespace layoutbench::detail {

/// An array that a launch works on: the records, the values that the body returns, or a side array.
struct Collection {
  enum class Role { records, results, side_array };

  Role role;
  RecordInfo record;
  Index count;
  /// For messages: `Body.x`, or `the result`.
  std::vector<std::string> column_names{};
  /// The lanes of each column. Their offsets count from the start of the record.
  std::vector<std::vector<Lane>> lanes{};
  Selection reads{};
  Selection updates{};
  Selection writes{};

  [[nodiscard]] Index bytes() const { return count * record.bytes; }
  [[nodiscard]] Selection loaded() const { return merged(reads, updates); }
  [[nodiscard]] Selection stored() const { return merged(updates, writes); }

  static Selection merged(const Selection& a, const Selection& b);
};

std::vector<std::vector<Lane>> lanes_by_column(const RecordInfo& record,
                                               const std::vector<Lane>& lanes);

/// The records of a workload, and then its results if it has any.
std::vector<Collection> collections_of(const WorkloadInfo& info, Index count);

inline bool selects(const Selection& selected, Index column) {
  return std::ranges::binary_search(selected, column);
}

}  // namespace layoutbench::detail
