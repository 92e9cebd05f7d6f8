#pragma once

// Compares the elements of a collection with the reference's, lane by lane.

#include <functional>
#include <layoutbench/bench/setup.hpp>

#include "bench/check/rounding.hpp"
#include "bench/check/variation.hpp"

namespace layoutbench::detail {

/// One element: before the launch, after the reference's, and after the launch that is checked.
struct Outcome {
  Index index;
  const std::byte* before;
  const std::byte* expected;
  const std::byte* got;
};

/// Counts the wrong values of one lane.
class Tally {
 public:
  struct Limits {
    /// The error that rounding may make: as a share of the value, and at any value. With neither,
    /// all bits must match.
    double share = 0;
    double absolute = 0;
    /// The subject's own, which replaces all else.
    std::optional<Tolerance> own{};
  };

  Tally(const Lane& lane, const Limits& limits) : lane_(lane), limits_(limits) {}

  /// Adds `count` elements to each tally, on all cores.
  static void add(std::span<Tally> tallies, Index count, const std::function<Outcome(Index)>& nth);

  [[nodiscard]] const Rounding& rounding() const { return rounding_; }
  [[nodiscard]] const Misses& plainly_wrong() const { return wrong_; }
  /// The plainly wrong values, and those whose error is as large as their change if there are more
  /// of them than chance explains.
  [[nodiscard]] Misses misses() const;

 private:
  void note_rounding(const Outcome& outcome);
  void judge(const Outcome& outcome, double most_error);

  Lane lane_;
  Limits limits_;
  Rounding rounding_;
  Misses wrong_;
  Misses beyond_change_;
};

}  // namespace layoutbench::detail
