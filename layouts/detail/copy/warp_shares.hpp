#pragma once

// The items of a table's entries, cut into one stretch for each warp of a block. A warp so reads
// only the entries of its own stretch, mostly one, and large and small entries load all alike.

#include <layoutbench/layouts/detail/basics.hpp>
#include <span>

namespace layoutbench::detail {

inline constexpr unsigned convert_warps = 8;
inline constexpr unsigned convert_threads = convert_warps * warp_threads;

/// From an item of the first entry to an item of the last. The ends are excluded.
struct alignas(std::uint64_t) WarpShare {
  std::uint16_t first_entry;
  std::uint16_t first_item;
  std::uint16_t end_entry;
  std::uint16_t end_item;
};

using WarpShares = WarpShare[convert_warps];

/// Gives each warp about as many steps, of 32 items of one entry.
template <class Entry>
void share_out(std::span<Entry> entries, WarpShares& shares) {
  Index steps = 0;
  for (const Entry& each : entries) {
    steps += divide_up(each.items, warp_threads);
  }
  std::uint16_t entry = 0;
  std::uint16_t item = 0;
  for (Index warp = 0; warp < convert_warps; ++warp) {
    WarpShare& share = shares[warp];
    share = {entry, item, entry, item};
    Index left = steps * (warp + 1) / convert_warps - steps * warp / convert_warps;
    for (; left > 0; --left) {
      share.end_entry = entry + 1;
      item += warp_threads;
      if (item < entries[entry].items) {
        share.end_item = item;
      } else {
        share.end_item = entries[entry++].items;
        item = 0;
      }
    }
  }
}

/// Calls `work(entry, item, end)` for each entry of which the warp of `thread` has a part. The
/// thread's items are every 32nd from `item` to before `end`.
template <class Entry, class Work>
LAYOUTBENCH_DETAIL_INLINE void each_share(const Entry* entries, const WarpShares& shares,
                                          unsigned thread, Work work) {
  const WarpShare share = shares[thread / warp_threads];
  const unsigned lane = thread % warp_threads;
  unsigned item = share.first_item + lane;
  LAYOUTBENCH_DETAIL_NO_UNROLL
  for (unsigned e = share.first_entry; e < share.end_entry; ++e, item = lane) {
    const Entry entry = entries[e];
    work(entry, item, e + 1 == share.end_entry ? share.end_item : entry.items);
  }
}

}  // namespace layoutbench::detail
