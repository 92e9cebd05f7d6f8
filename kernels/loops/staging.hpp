#pragma once

// Which groups of a layout a warp should move through shared memory.

#include <algorithm>
#include <layoutbench/kernels/body/traits.hpp>
#include <layoutbench/layouts/detail/address/scheme.hpp>

namespace layoutbench::detail {

/// The bytes that the chosen columns take in each element of a group.
constexpr Index bytes_in_group(const SchemeInfo& scheme, Index group,
                               std::span<const Index> chosen) {
  Index sum = 0;
  for (const Index c : chosen) {
    sum += scheme.slots[c].plane == group ? scheme.record.columns[c].bytes : 0;
  }
  return sum;
}

/// Whether the chosen columns reach nine in ten of a group's sectors.
constexpr bool fills_sectors(const SchemeInfo& scheme, Index group, std::span<const Index> chosen) {
  const Index stride = scheme.groups[group].stride_bytes;
  // After this many records the pattern of sectors repeats.
  const Index period = sector_bytes / std::min(sector_bytes, stride & (~stride + 1));
  std::array<bool, shared_limit_bytes / sector_bytes> reached{};
  for (const Index c : chosen) {
    for (Index r = 0; r < period && scheme.slots[c].plane == group; ++r) {
      const Index start = r * stride + scheme.slots[c].offset_bytes;
      const Index end = divide_up(start + scheme.record.columns[c].bytes, sector_bytes);
      std::fill(reached.begin() + start / sector_bytes, reached.begin() + end, true);
    }
  }
  const Index sectors = period * stride / sector_bytes;
  return 10 * static_cast<Index>(std::count(reached.begin(), reached.begin() + sectors, true)) >=
         9 * sectors;
}

struct GroupStaging {
  /// Whether the group comes into shared memory, and whether it leaves from there.
  bool fetched = false;
  bool written_back = false;
  /// The staged strides of the staged groups before it, summed.
  Index bytes_before = 0;
};

template <Index Groups>
struct Staging {
  std::array<GroupStaging, Groups> groups{};
  /// Shared memory for each record, and how much of it the body touches.
  Index record_bytes = 0;
  Index touched_bytes = 0;
};

/// Staging pays for a group if nearly every sector of it has to be moved anyway.
template <class W, class Layout>
inline constexpr auto staging = [] {
  using Record = RecordOf<W>;
  constexpr const SchemeInfo& scheme = scheme_of<Layout, Record>;
  // A body that reads other records may never read its own, so only its stores count.
  using Own = std::conditional_t<ReadsAround<W>, Stored<W>, Touched<W>>;
  Staging<scheme.groups.size()> plan;
  for (Index g = 0; g < scheme.groups.size(); ++g) {
    const Index stride = scheme.groups[g].stride_bytes;
    // Direct accesses to an element of one or two whole words are as wide as staged ones, and L1
    // serves those to any element within a sector as fast as shared memory would.
    const bool small = stride <= sector_bytes && (std::has_single_bit(stride) || ReadsAround<W>);
    if (small || warp_threads * stride > shared_limit_bytes ||
        !fills_sectors(scheme, g, selected_columns<Record, Own>)) {
      continue;
    }
    plan.groups[g] = {
        // A body that overwrites whole elements has nothing to fetch.
        .fetched = bytes_in_group(scheme, g, selected_columns<Record, WritesOf<W>>) < stride,
        .written_back = fills_sectors(scheme, g, selected_columns<Record, Stored<W>>),
        .bytes_before = plan.record_bytes};
    plan.record_bytes += staged_stride(stride);
    plan.touched_bytes += bytes_in_group(scheme, g, selected_columns<Record, Touched<W>>);
  }
  return plan;
}();

}  // namespace layoutbench::detail
