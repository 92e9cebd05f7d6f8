#include "bench/traffic/caches.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace layoutbench::detail {

Caches::Caches(const Machine& machine)
    : multiprocessors_(machine.multiprocessors),
      fetch_sectors_(std::clamp<Index>(std::bit_floor(machine.fetch_bytes / sector_bytes), 1, 4)) {}

void Caches::add(const Bundle& bundle, std::span<Index> addresses, Index bytes, const Scale& scale,
                 bool counted) {
  const Request& request = *bundle.request;
  if (request.stretch != stretch_) {
    end_stretch();
    stretch_ = request.stretch;
  }
  if (!std::ranges::is_sorted(addresses)) {
    std::ranges::sort(addresses);
  }
  counts_.requests[static_cast<Index>(request.operation)] += counted ? scale.weight : 0;
  if (request.operation == Operation::atomic) {
    collide(addresses, scale.weight);
  }
  Index line = addresses[0] / line_bytes;
  std::uint32_t touched[line_sectors]{};
  for (const Index address : addresses) {
    each_sector(address, bytes, [&](Index own_line, Index sector, std::uint32_t mask) {
      if (own_line != line) {
        touch(bundle, std::exchange(line, own_line), touched, scale);
        std::ranges::fill(touched, 0);
      }
      touched[sector] |= mask;
    });
  }
  touch(bundle, line, touched, scale);
}

void Caches::collide(std::span<const Index> addresses, double weight) {
  counts_.atomics += weight * static_cast<double>(addresses.size());
  // A sector goes to L2 once for each lane that waits at its busiest address.
  Index waiting = 0;
  Index most_waiting = 0;
  for (Index lane = 1; lane < addresses.size(); ++lane) {
    if (addresses[lane] == addresses[lane - 1]) {
      counts_.same_address += weight;
      if (++waiting > most_waiting) {
        ++most_waiting;
        counts_.sectors[static_cast<Index>(Operation::atomic)] += weight;
        counts_.l2_bytes += weight * sector_bytes;
      }
    } else if (addresses[lane] / sector_bytes == addresses[lane - 1] / sector_bytes) {
      counts_.same_sector += weight;
      waiting = 0;
    } else {
      waiting = most_waiting = 0;
    }
  }
}

void Caches::touch(const Bundle& bundle, Index line, const std::uint32_t (&bytes)[line_sectors],
                   const Scale& scale) {
  const Request& request = *bundle.request;
  Line& state = lines_[line];
  if (std::exchange(state.block, request.block) != request.block) {
    state.in_l1 = 0;
  }
  counts_.lines += scale.weight;
  for (Index s = 0; s < line_sectors; ++s) {
    if (bytes[s] == 0) {
      continue;
    }
    counts_.sectors[static_cast<Index>(request.operation)] += scale.weight;
    if (request.operation != Operation::store) {
      state.read(s, fetch_sectors_);
      state.reader = state.reader == nullptr ? &scale : state.reader;
    }
    if (request.operation == Operation::load) {
      const Index age = bundle.turn - std::exchange(state.last_turn[s], bundle.turn);
      loads_.add((state.in_l1 >> s & 1U) == 0 ? Reuse::gone : age, scale.weight);
      state.in_l1 |= 1U << s;
    } else {
      counts_.l2_bytes += scale.weight * sector_bytes;
      state.dirty[s] |= bytes[s];
      state.writer = state.writer == nullptr ? &scale : state.writer;
    }
  }
}

void Caches::Flow::add(const Scale& scale, Index moved_bytes) {
  const double scaled = scale.weight * static_cast<double>(moved_bytes);
  bytes += scaled;
  first_bytes += scaled / scale.visits;
  reach += scaled * scale.reach;
  reach_at_once += scaled * scale.reach_at_once;
}

void Caches::end_stretch() {
  for (const auto& [number, line] : lines_) {
    if (line.reader != nullptr) {
      read_.add(*line.reader, line.fetched_bytes());
    }
    for (Index s = 0; s < line_sectors; ++s) {
      if (line.dirty[s] != 0) {
        written_.add(*line.writer, sector_bytes);
        if (line.is_read_to_fill(s)) {
          read_.add(*line.writer, sector_bytes);
        }
      }
    }
  }
  lines_.clear();
}

PartCounts Caches::finish(Index part_bytes, Index launched_warps) {
  end_stretch();
  PartCounts part{counts_};
  // A table that takes little of L1 stays there from one block to the next.
  constexpr Index tables_that_l1_must_hold = 4;
  if (tables_that_l1_must_hold * part_bytes <= multiprocessors_.l1_bytes) {
    part.counts.l2_bytes += std::min(loads_.misses(HUGE_VAL) * sector_bytes,
                                     static_cast<double>(part_bytes * multiprocessors_.count));
  } else {
    part.loads = loads_;
  }
  const auto waves = static_cast<double>(
      divide_up(launched_warps, multiprocessors_.count * multiprocessors_.most_warps));
  const auto most = static_cast<double>(round_up(part_bytes, fetch_sectors_ * sector_bytes));
  for (const Flow& flow : {read_, written_}) {
    const double first = std::min(flow.first_bytes, most);
    part.counts.dram_bytes += first;
    if (flow.bytes > first) {
      const auto spill = [&](Spill& sum, double again_bytes, double reach) {
        sum.again_bytes += again_bytes;
        sum.held_bytes = std::max(sum.held_bytes, first * reach / flow.bytes);
      };
      // The warps of a wave keep step, so L2 need hold only what they touch at one time.
      const double by_waves = std::min(flow.bytes, waves * first);
      spill(part.between_waves, by_waves - first, flow.reach);
      spill(part.within_wave, flow.bytes - by_waves, flow.reach_at_once);
    }
  }
  return part;
}

}  // namespace layoutbench::detail
