#include "bench/trace/replay.hpp"

#include <algorithm>
#include <cmath>

#include "bench/trace/part.hpp"

namespace layoutbench::detail {
namespace {

/// In a cycle, a multiprocessor's L1 serves four sectors, and its link to L2 carries one sector.
/// The levels overlap, though not fully, so the cost lies between their largest time and their sum.
void price(const Machine& machine, Counts& counts) {
  const auto& [loaded, stored, atomic] = counts.sectors;
  counts.l1_seconds = (loaded + stored + atomic) / 4 / machine.cycles_per_second;
  counts.l2_seconds = counts.l2_bytes / sector_bytes / machine.cycles_per_second;
  counts.dram_seconds = counts.dram_bytes / machine.dram_bytes_per_second;
  counts.cost_seconds = std::hypot(counts.l1_seconds, counts.l2_seconds, counts.dram_seconds);
}

}  // namespace

Replay::Replay(const Trace& trace) : trace_(trace) {
  for (const TracedLaunch& launch : trace.launches) {
    samples_.emplace_back(trace, launch);
  }
}

void Replay::add(Index collection, const Placement& placement, std::vector<PartCounts>& sums) {
  const Mapping& mapping = placement.mapping;
  if (collection >= trace_.collections.size() ||
      mapping.count != trace_.collections[collection].count ||
      !std::ranges::equal(mapping.record.columns, trace_.collections[collection].column_bytes, {},
                          &Column::bytes)) {
    throw Error("the trace is of other records or another size; start a new run");
  }
  for (const Part& part : Part::split(collection, placement)) {
    std::vector<PartCounts>& known = known_[part.key()];
    for (Index launch = 0; launch < samples_.size(); ++launch) {
      if (known.size() == launch) {
        known.push_back(part.replay(samples_[launch], trace_.machine.fetch_bytes));
      }
      sums[launch].counts.add(known[launch].counts);
      sums[launch].again_bytes += known[launch].again_bytes;
      sums[launch].held_bytes += known[launch].held_bytes;
    }
  }
}

std::vector<Counts> Replay::counts(std::span<const Placement> placements) {
  std::vector<PartCounts> sums(samples_.size());
  for (Index c = 0; c < placements.size(); ++c) {
    add(c, placements[c], sums);
  }
  for (Index c = placements.size(); c < trace_.collections.size(); ++c) {
    const Index bytes = trace_.collections[c].column_bytes[0];
    const Column element{0, bytes, 1, Kind::opaque, 0};
    add(c, {struct_mapping({bytes, {&element, 1}}, trace_.collections[c].count, bytes)}, sums);
  }
  std::vector<Counts> all(sums.size());
  for (Index launch = 0; launch < sums.size(); ++launch) {
    auto& [counts, again_bytes, held_bytes] = sums[launch];
    const auto l2_bytes = static_cast<double>(trace_.machine.l2_bytes);
    counts.dram_bytes += held_bytes > l2_bytes ? again_bytes * (1 - l2_bytes / held_bytes) : 0;
    counts.dram_bytes += samples_[launch].unseen_bytes();
    price(trace_.machine, counts);
    all[launch].add(counts, trace_.launches[launch].repeats);
  }
  return all;
}

double Replay::cost_seconds(std::span<const Placement> placements) {
  double seconds = 0;
  for (const Counts& launch : counts(placements)) {
    seconds += launch.cost_seconds;
  }
  return seconds;
}

}  // namespace layoutbench::detail
