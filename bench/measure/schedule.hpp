#pragma once

// How many rounds a group gets, and how many samples a cell takes in each.

#include <span>

#include "bench/model/plan.hpp"
#include "bench/model/row.hpp"

namespace layoutbench::detail {

class Schedule {
 public:
  /// `copy_rate` is the GPU's, in bytes per second, or 0. A slower card is given more time.
  explicit Schedule(const Plan& plan, double copy_rate = 0);

  /// The rounds that a group gets unless it is very slow or unsteady.
  [[nodiscard]] Index usual_rounds() const { return usual_rounds_; }
  /// Whether each cell has its one round of one sample straight after its check, for a profiler.
  [[nodiscard]] bool once() const { return once_; }

  /// The arguments are one sample's measured time, and the time that it took on the wall clock.
  [[nodiscard]] Index samples_per_round(double seconds, double wall_seconds) const;

  /// Whether a group that has had `done` rounds in `seconds` gets another.
  [[nodiscard]] bool wants_round(Index done, double seconds, bool unsteady) const;

 private:
  bool once_;
  bool rounds_fixed_;
  Index usual_rounds_;
  MinTime min_time_;
  Index most_samples_;
  double wall_seconds_;
  double extra_rounds_seconds_;
  Index fewest_rounds_;
};

/// Leaves out the fastest and the slowest round, as the verdicts do with ten. It needs four.
double standard_error(std::vector<double> rounds);

/// Whether more rounds would help a ranking to place this row.
bool is_unsteady(const Row& row);

}  // namespace layoutbench::detail
