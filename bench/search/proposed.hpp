#pragma once

// A layout that a search proposes and nobody has compiled yet.

#include <layoutbench/layouts/detail/address/scheme.hpp>
#include <vector>

namespace layoutbench::detail {

struct ProposedGroup {
  /// Positions among the record's members.
  std::vector<Index> members;
  bool padded = false;
};

/// Places the columns as `Groups<...>` would, or with a tile and no groups as `Aosoa<Tile>` would.
class ProposedScheme {
 public:
  /// Throws `Error` unless that places each column once.
  ProposedScheme(const RecordInfo& record, std::span<const ProposedGroup> groups, Index tile);

  /// It points into this object.
  [[nodiscard]] SchemeInfo info() const { return {record_, slots_, groups_, rows_}; }

 private:
  void add_group(std::span<const Index> columns, bool padded);

  RecordInfo record_;
  std::vector<Slot> slots_;
  std::vector<ColumnGroup> groups_;
  RowRule rows_;
};

}  // namespace layoutbench::detail
