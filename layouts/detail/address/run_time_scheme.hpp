#pragma once

// Schemes for a record that no C++ type describes, built by the code that builds compiled ones.

#include <layoutbench/layouts/detail/address/scheme.hpp>
#include <vector>

namespace layoutbench::detail {

/// As `CompiledRecord`. The record's columns must outlive this.
struct RunTimeRecord {
  template <class T>
  using PerColumn = std::vector<T>;

  explicit RunTimeRecord(const RecordInfo& record)
      : bytes(record.bytes),
        count(record.columns.size()),
        columns(record.columns),
        by_falling_alignment(count) {
    order_by_falling_alignment(columns, by_falling_alignment);
  }

  template <class T>
  [[nodiscard]] PerColumn<T> per_column() const {
    return PerColumn<T>(count);
  }

  Index bytes;
  Index count;
  std::span<const Column> columns;
  PerColumn<Index> by_falling_alignment;
};

/// Its `info()` points into it.
using RunTimeScheme = SchemeBuilder<RunTimeRecord>;

}  // namespace layoutbench::detail
