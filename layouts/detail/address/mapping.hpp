#pragma once

// Where each column of each record lies, as data. Every layout has this one form, so copies, checks
// and the model of memory traffic are written once and are not templates.

#include <layoutbench/layouts/detail/address/scheme.hpp>
#include <layoutbench/layouts/shape.hpp>
#include <vector>

namespace layoutbench::detail {

/// One allocation.
struct Region {
  Index row_bytes = 0;
  Index rows = 1;
  /// Whether the allocator may pad the rows.
  bool pitched = false;
  // Set once it is allocated.
  std::byte* base = nullptr;
  Index pitch_bytes = 0;

  [[nodiscard]] Index span_bytes() const {
    return rows == 0 ? 0 : (rows - 1) * pitch_bytes + row_bytes;
  }
};

/// Where the array of one group of columns lies in each row of a region.
struct Plane {
  Index region = 0;
  Index offset_bytes = 0;
  Index stride_bytes = 0;

  bool operator==(const Plane&) const = default;
};

struct Mapping {
  RecordInfo record;
  Index count = 0;
  /// Records in a row: a tile, a block, a pitched row, or all of them.
  Index row_records = 1;
  std::vector<Region> regions;
  std::vector<Plane> planes;
  std::vector<Slot> slots;
  /// Whether kernels find each plane of each row through a table of pointers, and that table.
  bool wants_table = false;
  std::byte* const* table = nullptr;

  [[nodiscard]] Index rows() const { return divide_up(count, row_records); }

  [[nodiscard]] const Plane& plane_of(Index column) const { return planes[slots[column].plane]; }

  [[nodiscard]] std::byte* row_start(const Plane& plane, Index row) const {
    const Region& region = regions[plane.region];
    return region.base + plane.offset_bytes + row * region.pitch_bytes;
  }

  [[nodiscard]] std::byte* address(Index column, Index index) const {
    const Plane& plane = plane_of(column);
    return row_start(plane, index / row_records) + index % row_records * plane.stride_bytes +
           slots[column].offset_bytes;
  }

  /// The bytes that a copy of the whole moves, without the padding of pitched rows.
  [[nodiscard]] Index bytes() const {
    Index sum = 0;
    for (const Region& region : regions) {
      sum += region.rows * region.row_bytes;
    }
    return sum;
  }

  /// Whether the regions of both can be copied as they are.
  [[nodiscard]] bool same_layout(const Mapping& other) const {
    return count == other.count && row_records == other.row_records && planes == other.planes &&
           slots == other.slots &&
           std::equal(regions.begin(), regions.end(), other.regions.begin(), other.regions.end(),
                      [](const Region& a, const Region& b) {
                        return a.rows == b.rows && a.row_bytes == b.row_bytes;
                      });
  }

  /// Whether this is an array of the struct itself.
  [[nodiscard]] bool is_plain() const {
    return planes.size() == 1 && rows() <= 1 && planes[0].stride_bytes == record.bytes &&
           std::equal(
               slots.begin(), slots.end(), record.columns.begin(),
               [](const Slot& a, const Column& b) { return a.offset_bytes == b.offset_bytes; });
  }
};

/// A mapping of one unpitched region, laid over memory that the caller owns.
inline Mapping placed_at(Mapping mapping, const void* memory) {
  // A mapping serves as source and as destination; only a destination is written.
  mapping.regions[0].base = static_cast<std::byte*>(const_cast<void*>(memory));
  mapping.regions[0].pitch_bytes = mapping.regions[0].row_bytes;
  return mapping;
}

/// The start of any mapping, with blank regions, planes and slots.
inline Mapping blank_mapping(const RecordInfo& record, Index count, Index row_records,
                             Index regions, Index planes) {
  return {record,
          count,
          std::max<Index>(row_records, 1),
          std::vector<Region>(regions),
          std::vector<Plane>(planes),
          std::vector<Slot>(record.columns.size())};
}

/// Whole structs, `stride_bytes` apart.
inline Mapping struct_mapping(const RecordInfo& record, Index count, Index stride_bytes) {
  Mapping mapping = blank_mapping(record, count, count, 1, 1);
  mapping.regions[0] = {count * stride_bytes};
  mapping.planes[0] = {0, 0, stride_bytes};
  for (Index c = 0; c < record.columns.size(); ++c) {
    mapping.slots[c] = {0, record.columns[c].offset_bytes};
  }
  return mapping;
}

/// An array of the struct itself, at `memory`.
inline Mapping plain_mapping(const RecordInfo& record, Index count, const void* memory) {
  return placed_at(struct_mapping(record, count, record.bytes), memory);
}

/// Rows of `row_records`, each with an array of `capacity` elements for every column.
inline Mapping column_mapping(const RecordInfo& record, Index count, Index row_records,
                              Index capacity) {
  Mapping mapping = blank_mapping(record, count, row_records, 1, record.columns.size());
  Index row_bytes = 0;
  for (Index c = 0; c < record.columns.size(); ++c) {
    mapping.slots[c] = {c, 0};
    mapping.planes[c] = {0, row_bytes, record.columns[c].bytes};
    row_bytes += capacity * record.columns[c].bytes;
  }
  mapping.regions[0] = {row_bytes, mapping.rows()};
  return mapping;
}

}  // namespace layoutbench::detail
