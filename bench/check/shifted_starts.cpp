#include "bench/check/shifted_starts.hpp"

#include "bench/backend/recovery.hpp"
#include "bench/data/values.hpp"

namespace layoutbench::detail {
namespace {

/// The shifts, in units of a float's last place. The largest is under a hundredth of the value.
constexpr int nearest_ulps = 16;
constexpr int furthest_ulps = 65536;
/// All lanes up, all down, and then each lane its own way.
constexpr Index direction_count = 4;

Batch shifted(const RecordRunner& runner, const Batch& before, Index direction, int ulps) {
  Batch batch = before.clone();
  Random random(direction, 0);
  for (const Index c : runner.declared().updates) {
    for (const Lane& lane : runner.type().column_lanes[c]) {
      const bool up = direction < 2 ? direction == 0 : random.below(2) == 0;
      for (Index i = 0; i < batch.count() && lane.bytes >= sizeof(float); ++i) {
        nudge_lane(lane, batch.element(0, i), up ? ulps : -ulps);
      }
    }
  }
  return batch;
}

}  // namespace

ShiftedStarts::ShiftedStarts(RecordRunner& runner, const Batch& before,
                             std::span<const Index> indices) {
  const CrashScope crash_scope = CrashScope::shared_step("with inputs a little off, the workload");
  for (Index direction = 0; direction < direction_count; ++direction) {
    std::vector<Batch>& series = outcomes_.emplace_back();
    try {
      for (int ulps = nearest_ulps; ulps <= furthest_ulps; ulps *= 2) {
        series.push_back(
            runner.run(shifted(runner, before, direction, ulps), {.indices = indices}));
      }
    } catch (const Error&) {
      // This start took an index out of range, and those further off would too.
      continue;
    }
  }
}

bool ShiftedStarts::explain(std::span<const Rule> rules, Index position, const Batch& got,
                            Index got_position) const {
  const auto gives_it = [&](const Batch& outcome) {
    return std::ranges::all_of(rules, [&](const Rule& rule) {
      return rule.passes(got.element(rule.array, got_position),
                         outcome.element(rule.array, position));
    });
  };
  const auto both_do = [&](const Batch& a, const Batch& b) { return gives_it(a) && gives_it(b); };
  return std::ranges::any_of(outcomes_, [&](const std::vector<Batch>& series) {
    return std::ranges::adjacent_find(series, both_do) != series.end();
  });
}

}  // namespace layoutbench::detail
