#pragma once

// From a layout's scheme and a number of records to their mapping.

#include <layoutbench/layouts/detail/address/mapping.hpp>

namespace layoutbench::detail {

/// Elements for which each array has room when all records are in one row: an odd multiple of 128.
/// So every array starts on a line, even one of single bytes. `Addresses` says why it is odd.
LAYOUTBENCH_HD constexpr Index dense_capacity(Index count) {
  return (divide_up(count, line_bytes) | 1U) * line_bytes;
}

inline Index records_in_row(const RowRule& rows, Shape shape) {
  if (rows.kind == RowKind::dense) {
    return rows.records == 0 ? shape.count() : rows.records;
  }
  return shape.is_grid() ? shape.width()
                         : std::min(std::max<Index>(shape.count(), 1), rows.records);
}

/// Elements for which each array of a row has room.
inline Index row_capacity(const SchemeInfo& scheme, Index row_records) {
  if (scheme.rows.kind == RowKind::table) {
    return round_up(row_records, std::max(sector_bytes, scheme.alignment()));
  }
  const bool packed = scheme.rows.tile() != 0 || scheme.groups.size() == 1;
  return packed ? row_records : dense_capacity(row_records);
}

inline Mapping map_scheme(const SchemeInfo& scheme, Shape shape) {
  const bool pitched = scheme.rows.kind == RowKind::pitched;
  const Index groups = scheme.groups.size();
  Mapping mapping = blank_mapping(scheme.record, shape.count(), records_in_row(scheme.rows, shape),
                                  pitched ? groups : 1, groups);
  for (Index c = 0; c < scheme.slots.size(); ++c) {
    mapping.slots[c] = scheme.slots[c];
  }
  mapping.wants_table = scheme.rows.kind == RowKind::table;
  if (pitched) {
    for (Index g = 0; g < groups; ++g) {
      const Index stride_bytes = scheme.groups[g].stride_bytes;
      mapping.planes[g] = {g, 0, stride_bytes};
      mapping.regions[g] = {mapping.row_records * stride_bytes, mapping.rows(), true};
    }
    return mapping;
  }
  const Index capacity = row_capacity(scheme, mapping.row_records);
  for (Index g = 0; g < groups; ++g) {
    mapping.planes[g] = {0, capacity * scheme.groups[g].bytes_before,
                         scheme.groups[g].stride_bytes};
  }
  const Index row_bytes =
      scheme.rows.tile() != 0 ? scheme.tile_bytes() : capacity * scheme.record_bytes();
  mapping.regions[0] = {row_bytes, mapping.rows()};
  return mapping;
}

}  // namespace layoutbench::detail
