#pragma once

#include "bench/check/record_runner.hpp"
#include "bench/check/tolerance.hpp"

namespace layoutbench::detail {

/// What the body makes of a few records when the values that it updates start somewhat higher or
/// lower. A body that iterates until it has converged takes a step more or fewer by the rounding of
/// its last steps, which no change in the last bits of its inputs brings about. But it forgets
/// where it started, so a larger change gives that very outcome.
class ShiftedStarts {
 public:
  /// `before` holds the inputs of the records with these indices.
  ShiftedStarts(RecordRunner& runner, const Batch& before, std::span<const Index> indices);

  /// Whether two starts, one twice as far off as the other, both give a whole record of `got`. An
  /// output that follows its start cannot do that.
  [[nodiscard]] bool explain(std::span<const Rule> rules, Index position, const Batch& got,
                             Index got_position) const;

 private:
  /// For each direction, the outcomes of starts that lie ever further off.
  std::vector<std::vector<Batch>> outcomes_;
};

}  // namespace layoutbench::detail
