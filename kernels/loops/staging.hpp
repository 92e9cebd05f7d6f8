#pragma once

// Which groups of a layout a warp should move through shared memory.

#include <algorithm>
#include <layoutbench/kernels/body/traits.hpp>
#include <layoutbench/layouts/detail/access/pieces.hpp>

namespace layoutbench::detail {

// A compiler allows a constant only so many steps, so no function here walks all columns for each
// group, or each byte of an array.

/// The columns of `List` that a group holds.
template <class W, class Layout, class List>
constexpr std::span<const Index> held_by(Index group) {
  constexpr auto& all = grouped_columns<Layout, RecordOf<W>, List>;
  const Index i = std::lower_bound(all.groups, all.groups + all.count, group) - all.groups;
  const bool any = i < all.count && all.groups[i] == group;
  return {all.columns + all.starts[i], any ? all.starts[i + 1] - all.starts[i] : 0};
}

/// Whether these columns of a group with this stride reach nine in ten of its sectors.
constexpr bool fills_sectors(const SchemeInfo& scheme, Index stride,
                             std::span<const Index> chosen) {
  if (const Index bytes = scheme.record.bytes_of(chosen); bytes == 0 || bytes == stride) {
    return bytes != 0;
  }
  // After this many records the pattern of sectors repeats.
  const Index period = sector_bytes / std::min(sector_bytes, stride & (~stride + 1));
  bool reached[shared_limit_bytes / sector_bytes]{};
  for (Index k = 0; k < chosen.size();) {
    const Index start = scheme.slots[chosen[k]].offset_bytes;
    Index end = start;
    for (; k < chosen.size() && scheme.slots[chosen[k]].offset_bytes == end; ++k) {
      end += scheme.record.columns[chosen[k]].bytes;
    }
    for (Index base = 0; base < period * stride; base += stride) {
      for (Index s = (base + start) / sector_bytes; s * sector_bytes < base + end; ++s) {
        reached[s] = true;
      }
    }
  }
  const Index sectors = period * stride / sector_bytes;
  return 10 * count_of(reached, reached + sectors, true) >= 9 * sectors;
}

/// Whether a column's member goes on in another group.
constexpr bool is_cut_off(const SchemeInfo& scheme, Index c) {
  const auto parts = [&](Index after) {
    return after > 0 && after < scheme.slots.size() &&
           scheme.record.columns[after].member == scheme.record.columns[after - 1].member &&
           scheme.slots[after].plane != scheme.slots[after - 1].plane;
  };
  return parts(c) || parts(c + 1);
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
    if (small || warp_threads * stride > shared_limit_bytes) {
      continue;
    }
    const auto own = held_by<W, Layout, Own>(g);
    // The loop over a long array cannot step from one group of a tile to the next.
    if (!fills_sectors(scheme, stride, own) || (CopiesArrays<W> && is_cut_off(scheme, own[0]))) {
      continue;
    }
    plan.groups[g] = {
        // A body that overwrites whole elements has nothing to fetch.
        .fetched = scheme.record.bytes_of(held_by<W, Layout, WritesOf<W>>(g)) < stride,
        .written_back = fills_sectors(scheme, stride, held_by<W, Layout, Stored<W>>(g)),
        .bytes_before = plan.record_bytes};
    plan.record_bytes += staged_stride(stride);
    plan.touched_bytes += scheme.record.bytes_of(held_by<W, Layout, Touched<W>>(g));
  }
  return plan;
}();

}  // namespace layoutbench::detail
