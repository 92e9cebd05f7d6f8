#include "bench/measure/schedule.hpp"

#include <cmath>
#include <numeric>

namespace layoutbench::detail {
namespace {

constexpr Index default_rounds = 10;
/// A group that has taken this long stops once it has enough rounds for an interval.
constexpr double group_budget_seconds = 120;
constexpr Index fewest_rounds = 3;
/// Slow cards are also the noisy ones, where three rounds would show only the largest gaps.
constexpr Index fewest_rounds_on_slow_card = 5;
constexpr Index most_rounds = 40;

/// How many times slower a card is than an H100, whose pace the presets' times assume.
double slowness(double copy_rate) {
  constexpr double assumed_copy_rate = 2.5e12;
  constexpr double most = 16;
  return copy_rate > 0 ? std::clamp(assumed_copy_rate / copy_rate, 1.0, most) : 1;
}

/// A short kernel spends most of its wall time on the flush and the gate. So a turn ends after this
/// many times its measured time, which is the preset's or one that the user has given.
constexpr double usual_wall_factor = 2;
constexpr double given_wall_factor = 10;
/// A ranking should show a gap of this share, for which a cell needs about this standard error.
constexpr double wanted_gap = 0.03;
constexpr double wanted_error = 0.002;

}  // namespace

Schedule::Schedule(const Plan& plan, double copy_rate)
    : once_(plan.profile),
      rounds_fixed_(plan.rounds > 0 || !plan.min_time.text.empty()),
      usual_rounds_(once_             ? 1
                    : plan.rounds > 0 ? plan.rounds
                                      : default_rounds),
      min_time_(plan.min_time.text.empty() ? MinTime{.seconds = plan.preset.round_seconds}
                                           : plan.min_time),
      most_samples_(plan.min_time.text.empty() ? plan.preset.most_samples : SIZE_MAX),
      wall_seconds_(min_time_.seconds *
                    (plan.min_time.text.empty() ? usual_wall_factor : given_wall_factor)),
      extra_rounds_seconds_(plan.preset.extra_rounds_seconds * slowness(copy_rate)),
      fewest_rounds_(slowness(copy_rate) > 2 ? fewest_rounds_on_slow_card : fewest_rounds) {}

Index Schedule::samples_per_round(double seconds, double wall_seconds) const {
  if (min_time_.samples > 0) {
    return min_time_.samples;
  }
  const double samples = std::min(std::ceil(min_time_.seconds / std::max(seconds, 1e-9)),
                                  wall_seconds_ / wall_seconds);
  return std::min(static_cast<Index>(std::max(samples, 1.0)), most_samples_);
}

bool Schedule::wants_round(Index done, double seconds, bool unsteady) const {
  if (once_) {
    return false;
  }
  if (done < usual_rounds_) {
    return rounds_fixed_ || done < fewest_rounds_ || seconds <= group_budget_seconds;
  }
  // The spread decides, and never the ratios, so stopping favours no outcome.
  return !rounds_fixed_ && unsteady && done < most_rounds && seconds < extra_rounds_seconds_;
}

double standard_error(std::vector<double> rounds) {
  std::sort(rounds.begin(), rounds.end());
  const std::span kept = std::span(rounds).subspan(1, rounds.size() - 2);
  const auto count = static_cast<double>(kept.size());
  const double mean = std::accumulate(kept.begin(), kept.end(), 0.0) / count;
  double squares = 0;
  for (const double seconds : kept) {
    squares += std::pow(seconds - mean, 2);
  }
  return std::sqrt(squares / (count - 1) / static_cast<double>(rounds.size()));
}

bool is_unsteady(const Row& row) {
  // More rounds cannot help a cell whose clock is too coarse for the gap.
  return row.measured() && row.round_seconds.size() >= default_rounds &&
         wanted_gap * row.seconds() > row.facts.resolution_seconds &&
         standard_error(row.round_seconds) > wanted_error * row.seconds();
}

}  // namespace layoutbench::detail
