#include "bench/check/tally.hpp"

#include "bench/backend/parallel.hpp"
#include "bench/check/tolerance.hpp"
#include "bench/data/values.hpp"

namespace layoutbench::detail {

void Tally::add(std::span<Tally> tallies, Index count, const std::function<Outcome(Index)>& nth) {
  constexpr Index slice = 4096;
  // Each slice fills blank tallies of its own, which then are summed in order.
  const auto sweep = [&](const auto& visit) {
    std::vector<std::vector<Tally>> parts(divide_up(count, slice));
    for_slices(count, slice, [&](Index first, Index size) {
      std::vector<Tally>& part = parts[first / slice];
      for (const Tally& tally : tallies) {
        part.emplace_back(tally.lane_, tally.limits_);
      }
      for (Index k = first; k < first + size; ++k) {
        const Outcome outcome = nth(k);
        for (Index t = 0; t < part.size(); ++t) {
          if (!same_bits(part[t].lane_, outcome.got, outcome.expected)) {
            visit(part[t], tallies[t], outcome);
          }
        }
      }
    });
    for (const std::vector<Tally>& part : parts) {
      for (Index t = 0; t < part.size(); ++t) {
        tallies[t].rounding_.add(part[t].rounding_);
        tallies[t].wrong_.add(part[t].wrong_);
        tallies[t].beyond_change_.add(part[t].beyond_change_);
      }
    }
  };
  sweep([](Tally& part, const Tally&, const Outcome& outcome) { part.note_rounding(outcome); });
  sweep([](Tally& part, const Tally& whole, const Outcome& outcome) {
    part.judge(outcome, std::max(whole.rounding_.most_error(), whole.limits_.absolute));
  });
}

void Tally::note_rounding(const Outcome& outcome) {
  if (limits_.share > 0) {
    const Deviation found = Deviation::of(lane_, outcome.before, outcome.expected, outcome.got);
    rounding_.note(found, limits_.share);
  }
}

void Tally::judge(const Outcome& outcome, double most_error) {
  if (limits_.own || limits_.share == 0) {
    if (!Rule{0, 0, lane_, true, limits_.own}.passes(outcome.got, outcome.expected)) {
      wrong_.add(outcome.index);
    }
    return;
  }
  const Deviation found = Deviation::of(lane_, outcome.before, outcome.expected, outcome.got);
  if (found.error > most_error) {
    wrong_.add(outcome.index);
  } else if (!found.is_small_beside_change()) {
    beyond_change_.add(outcome.index);
  }
}

Misses Tally::misses() const {
  Misses all = wrong_;
  if (beyond_change_.count > rounding_.most_beyond_change()) {
    all.add(beyond_change_);
  }
  return all;
}

}  // namespace layoutbench::detail
