#include "bench/search/proposed.hpp"

#include <algorithm>
#include <layoutbench/layouts/detail/record/selection.hpp>
#include <layoutbench/layouts/error.hpp>

namespace layoutbench::detail {

ProposedScheme::ProposedScheme(const RecordInfo& record, std::span<const ProposedGroup> groups,
                               Index tile)
    : record_(record), slots_(record.columns.size()), rows_{RowKind::dense, tile} {
  Selection rest = all_columns(record);
  Selection most_aligned_first = rest;
  std::ranges::stable_sort(most_aligned_first, std::greater{},
                           [&](Index c) { return record.columns[c].alignment; });
  if (tile != 0 && tile < std::max(vector_bytes, record.columns[most_aligned_first[0]].alignment)) {
    rest = most_aligned_first;
  }
  for (const ProposedGroup& group : groups) {
    Selection own;
    for (const Index c : most_aligned_first) {
      if (std::ranges::count(group.members, record.columns[c].member) > 0) {
        own.push_back(c);
      }
    }
    const auto is_own = [&](Index c) { return std::ranges::count(own, c) > 0; };
    if (own.empty() || std::erase_if(rest, is_own) != own.size()) {
      throw Error("a proposed group is empty, or has a member of another");
    }
    add_group(own, group.padded);
  }
  for (const Index& c : rest) {
    add_group({&c, 1}, false);
  }
}

void ProposedScheme::add_group(std::span<const Index> columns, bool padded) {
  ColumnGroup group{.bytes_before = groups_.empty() ? 0 : info().record_bytes(),
                    .columns = columns.size(),
                    .padded = padded};
  Index used_bytes = 0;
  for (const Index c : columns) {
    const Column& column = record_.columns[c];
    slots_[c] = {groups_.size(), round_up(used_bytes, column.alignment)};
    used_bytes = slots_[c].offset_bytes + column.bytes;
    group.alignment = std::max(group.alignment, column.alignment);
  }
  if (padded) {
    group.alignment = std::max(group.alignment, std::min(vector_bytes, std::bit_ceil(used_bytes)));
  }
  group.stride_bytes = round_up(used_bytes, group.alignment);
  group.spare_bytes = padded ? group.stride_bytes - used_bytes : 0;
  groups_.push_back(group);
}

}  // namespace layoutbench::detail
