#pragma once

// The items of a table's entries, cut into one stretch for each team of a block's threads. A team
// so reads only the entries of its own stretch, mostly one, and all have about as much to do.

#include <bit>
#include <layoutbench/layouts/detail/basics.hpp>
#include <span>

namespace layoutbench::detail {

inline constexpr unsigned convert_threads = 256;

/// From an item of the first entry to an item of the last. The ends are excluded.
struct alignas(std::uint64_t) Share {
  std::uint16_t first_entry;
  std::uint16_t first_item;
  std::uint16_t end_entry;
  std::uint16_t end_item;
};

struct Shares {
  /// A team is a warp, or a part of one where entries are too small to fill it.
  static constexpr unsigned least_lanes = 8;

  unsigned lane_bits;
  Share of_team[convert_threads / least_lanes];
};

/// Gives each team about as many steps. In a step each lane takes one item of one entry.
template <class Entry>
void share_out(std::span<Entry> entries, Shares& shares) {
  // What it costs a team to turn to a further entry.
  constexpr Index opening_steps = 3;
  Index items = 0;
  for (const Entry& each : entries) {
    items += each.items;
  }
  Index lanes = warp_threads;
  while (lanes > Shares::least_lanes && lanes * entries.size() > items) {
    lanes /= 2;
  }
  shares.lane_bits = std::countr_zero(lanes);
  Index steps = opening_steps * (entries.size() - 1);
  for (const Entry& each : entries) {
    steps += (each.items + lanes - 1) >> shares.lane_bits;
  }
  std::uint16_t entry = 0;
  std::uint16_t item = 0;
  Index given = 0;
  for (Index team = 0; team * lanes < convert_threads; ++team) {
    Share& share = shares.of_team[team];
    share = {entry, item, entry, item};
    for (; given < steps * (team + 1) * lanes / convert_threads; ++given) {
      share.end_entry = entry + 1;
      item += lanes;
      share.end_item = std::min(item, entries[entry].items);
      if (item >= entries[entry].items) {
        ++entry;
        item = 0;
        given += opening_steps;
      }
    }
  }
}

/// Calls `work(entry, item, end, step)` for each entry of which the team of `thread` has a part.
/// The thread's items go from `item` to before `end`, `step` apart.
template <class Entry, class Work>
LAYOUTBENCH_DETAIL_INLINE void each_share(const Entry* entries, const Shares& shares,
                                          unsigned thread, Work work) {
  const Share share = shares.of_team[thread >> shares.lane_bits];
  const unsigned lanes = 1U << shares.lane_bits;
  const unsigned lane = thread & (lanes - 1);
  unsigned item = share.first_item + lane;
  LAYOUTBENCH_DETAIL_NO_UNROLL
  for (unsigned e = share.first_entry; e < share.end_entry; ++e, item = lane) {
    const Entry entry = entries[e];
    work(entry, item, e + 1 == share.end_entry ? share.end_item : entry.items, lanes);
  }
}

}  // namespace layoutbench::detail
