#pragma once

// Which of a block's threads take which items of a table's entries.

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

/// A team is a warp, or a part of one where no entry would fill it.
struct Shares {
  static constexpr unsigned least_lanes = 8;

  unsigned lane_bits;
  /// From one entry of a team to its next.
  unsigned entry_step;
  Share of_team[convert_threads / least_lanes];
};

/// Gives each warp one stretch of about as many steps, so that it reads few entries, mostly one.
/// In a step each lane takes one item.
template <class Entry>
void share_in_stretches(std::span<Entry> entries, Shares& shares) {
  constexpr Index warps = convert_threads / warp_threads;
  // What it costs a warp to turn to a further entry.
  constexpr Index opening_steps = 3;
  shares.lane_bits = std::countr_zero(warp_threads);
  shares.entry_step = 1;
  Index steps = opening_steps * (entries.size() - 1);
  for (const Entry& each : entries) {
    steps += divide_up(each.items, warp_threads);
  }
  std::uint16_t entry = 0;
  std::uint16_t item = 0;
  Index given = 0;
  for (Index warp = 0; warp < warps; ++warp) {
    Share& share = shares.of_team[warp];
    share = {entry, item, entry, item};
    for (; given < steps * (warp + 1) / warps; ++given) {
      share.end_entry = entry + 1;
      item += warp_threads;
      share.end_item = std::min(item, entries[entry].items);
      if (item >= entries[entry].items) {
        ++entry;
        item = 0;
        given += opening_steps;
      }
    }
  }
}

/// Deals out whole entries, so that the teams read neighbouring ones. Stretches of a long table
/// would crowd each other out of the constant cache.
template <class Entry>
void share_in_turn(std::span<Entry> entries, unsigned most_items, Shares& shares) {
  const unsigned lanes = std::max(std::min(most_items, warp_threads), Shares::least_lanes);
  shares.lane_bits = std::countr_zero(std::bit_floor(lanes));
  shares.entry_step = convert_threads >> shares.lane_bits;
  for (unsigned team = 0; team < shares.entry_step; ++team) {
    shares.of_team[team] = {static_cast<std::uint16_t>(team), 0,
                            static_cast<std::uint16_t>(entries.size()), entries.back().items};
  }
}

template <class Entry>
void share_out(std::span<Entry> entries, Shares& shares) {
  constexpr Index long_table = 16;
  unsigned items = 0;
  unsigned most_items = 0;
  for (const Entry& each : entries) {
    items += each.items;
    most_items = std::max<unsigned>(most_items, each.items);
  }
  if (entries.size() >= long_table && 4 * most_items <= items) {
    share_in_turn(entries, most_items, shares);
  } else {
    share_in_stretches(entries, shares);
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
  for (unsigned e = share.first_entry; e < share.end_entry; e += shares.entry_step, item = lane) {
    const Entry entry = entries[e];
    work(entry, item, e + 1 == share.end_entry ? share.end_item : entry.items, lanes);
  }
}

}  // namespace layoutbench::detail
