#include "bench/traffic/replay.hpp"

#include <algorithm>
#include <cmath>

namespace layoutbench::detail {
namespace {

/// Sectors for each cycle of each multiprocessor. Its link to L2 could carry one, but by Nsight
/// Compute's account the slices of an H100's L2 are fully busy at about half that.
constexpr double l1_rate = 4;
constexpr double l2_rate = 0.5;

/// The levels overlap, though not fully, so the cost lies between their largest time and their sum.
void price(const Machine& machine, Counts& counts) {
  const auto& [loaded, stored, atomic] = counts.sectors;
  const double cycles_per_second = static_cast<double>(machine.multiprocessors.count) *
                                   machine.multiprocessors.cycles_per_second;
  counts.l1_seconds = (loaded + stored + atomic) / l1_rate / cycles_per_second;
  counts.l2_seconds = counts.l2_bytes / sector_bytes / l2_rate / cycles_per_second;
  counts.dram_seconds = counts.dram_bytes / machine.dram_bytes_per_second;
  counts.cost_seconds = std::hypot(counts.l1_seconds, counts.l2_seconds, counts.dram_seconds);
}

}  // namespace

Replay::Replay(const Trace& trace) : trace_(trace) {
  for (const TracedLaunch& launch : trace.launches) {
    samples_.emplace_back(trace, launch);
  }
}

const std::vector<PartCounts>& Replay::counts_of(const Part& part) {
  std::unique_lock lock(mutex_);
  Known& known = known_[part.key()];
  lock.unlock();
  const std::scoped_lock first(known.mutex);
  while (known.launches.size() < samples_.size()) {
    known.launches.push_back(part.replay(samples_[known.launches.size()], trace_.machine));
  }
  return known.launches;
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
    const std::vector<PartCounts>& known = counts_of(part);
    for (Index launch = 0; launch < samples_.size(); ++launch) {
      sums[launch].add(known[launch]);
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
  const Machine& machine = trace_.machine;
  const Index warp_sectors =
      machine.multiprocessors.l1_bytes / machine.multiprocessors.most_warps / sector_bytes;
  for (Index launch = 0; launch < sums.size(); ++launch) {
    auto& [counts, loads, between_waves, within_wave] = sums[launch];
    const Index room = warp_sectors * samples_[launch].bundles().size();
    counts.l2_bytes += loads.misses(static_cast<double>(room)) * sector_bytes;
    counts.dram_bytes += between_waves.bytes(machine.l2_bytes) +
                         within_wave.bytes(machine.l2_bytes) + samples_[launch].unseen_bytes();
    price(machine, counts);
    all[launch].add(counts, trace_.launches[launch].repeats);
  }
  return all;
}

}  // namespace layoutbench::detail
