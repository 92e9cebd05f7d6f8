#include "bench/check/perturbed_inputs.hpp"

#include <cmath>

#include "bench/backend/recovery.hpp"
#include "bench/data/values.hpp"

namespace layoutbench::detail {
namespace {

/// One fused operation moves a result by half a unit, and a loop of them by a few. The largest step
/// stays below a fifth of the default tolerance.
constexpr int steps_in_ulps[] = {1, 4, 16};
/// For each step: all lanes up, all down, and then each lane at random.
constexpr int tries_per_step = 10;

/// A unit of a 16-bit number is half of its tolerance already.
int step_of(const Lane& lane, int ulps) { return lane.bytes == 2 ? 1 : ulps; }

}  // namespace

PerturbedInputs::PerturbedInputs(RecordRunner& runner, const Batch& before,
                                 std::span<const Index> indices) {
  const CrashScope crash_scope =
      CrashScope::shared_step("with inputs off in the last bits, the workload");
  const RecordType& type = runner.type();
  Random random(runner.problem().seed(), indices[0]);
  for (const int ulps : steps_in_ulps) {
    for (int attempt = 0; attempt < tries_per_step; ++attempt) {
      const Batch nudged = before.clone();
      std::vector<ByteMask> others(type.record.bytes);
      for (const Lane& lane : type.lanes) {
        const int step = step_of(lane, ulps);
        for (Index i = 0; i < nudged.count(); ++i) {
          const int sign = attempt < 2 ? 1 - 2 * attempt : static_cast<int>(random.below(3)) - 1;
          nudge_lane(lane, nudged.element(0, i), sign * step);
        }
        // In a guessed lane those bits might be an index.
        if (float_bytes(lane.kind) > 0 && !lane.guessed) {
          others[lane.offset_bytes].flip = static_cast<std::uint8_t>(random.below(step + 1));
        }
      }
      try {
        outcomes_.push_back(runner.run(nudged, {.indices = indices, .masks = others}));
      } catch (const Error&) {
        // These inputs took an index out of range, so they explain nothing.
        continue;
      }
    }
  }
}

bool PerturbedInputs::explain(const Rule& rule, Index position, const std::byte* got,
                              const std::byte* expected) const {
  const auto explains = [&](const Batch& outcome) {
    const std::byte* const other = outcome.element(rule.array, position);
    if (!rule.tolerance || !holds_float(rule.lane, expected)) {
      // A nudge of a guessed lane that is really a counter would reappear here.
      return !(rule.lane.guessed && !rule.tolerance) && same_bits(rule.lane, got, other);
    }
    const double usual = read_lane(rule.lane, expected);
    const double jumped = read_lane(rule.lane, other);
    // A value that only follows its inputs is for the tolerance to judge, however tight that is.
    if (is_close(jumped, usual, {.relative = rounding_share(rule.lane.kind)})) {
      return false;
    }
    // Where rounding is magnified, a kernel's value lies anywhere between the two.
    const double value = read_lane(rule.lane, got);
    return rule.passes(got, other) ||
           (std::isfinite(usual - jumped) && value >= std::min(usual, jumped) &&
            value <= std::max(usual, jumped));
  };
  return rule.stored && std::ranges::any_of(outcomes_, explains);
}

}  // namespace layoutbench::detail
