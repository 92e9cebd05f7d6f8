#include "bench/measure/rounds.hpp"

#include <cmath>
#include <numeric>

namespace layoutbench::detail {
namespace {

/// A group that has taken this long stops once it has enough rounds for an interval.
constexpr double group_budget_seconds = 120;
constexpr Index fewest_rounds = 3;
constexpr Index most_rounds = 40;

/// A ranking should show a gap of this share, for which a cell needs about this standard error.
constexpr double wanted_gap = 0.03;
constexpr double wanted_error = 0.002;

/// Leaves out the fastest and the slowest round, as the verdicts do with ten.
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

/// More rounds cannot help a cell whose clock is too coarse for the gap.
bool unsteady(const Entry& entry) {
  const Row& row = entry.row;
  return row.outcome == Row::Outcome::measured &&
         wanted_gap * row.seconds() > row.facts.resolution_seconds &&
         standard_error(row.round_seconds) > wanted_error * row.seconds();
}

}  // namespace

bool wants_round(const Group& group, const std::vector<Entry>& entries, const Plan& plan,
                 Index done, double seconds) {
  if (plan.rounds > 0 || !plan.min_time.empty() || plan.profile) {
    // Under `--profile` a cell has had its one round, straight after its check.
    return !plan.profile && done < plan.round_count();
  }
  if (done < plan.round_count()) {
    return done < fewest_rounds || seconds <= group_budget_seconds;
  }
  // The spread decides, and never the ratios, so stopping favours no outcome.
  const double extra_until_seconds = plan.preset == "quick" ? 0.7 : 4;
  return group.sharpened && done < most_rounds && seconds < extra_until_seconds &&
         std::ranges::any_of(entries, unsteady);
}

}  // namespace layoutbench::detail
