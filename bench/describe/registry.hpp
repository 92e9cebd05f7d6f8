#pragma once

#include <layoutbench/bench/model/subject.hpp>

namespace layoutbench::detail {

/// A subject with a value for each of its axes.
struct Scenario {
  std::shared_ptr<const Subject> subject;
  Choices choices{};
  /// The first of its name: the one that gets the size sweeps, the transfers and the conversions.
  bool primary = true;

  /// `count` records; for a grid, the whole rows nearest to that.
  [[nodiscard]] Shape shape(Index count) const;
};

/// For a subject without axes.
inline Scenario scenario_of(Subject subject) {
  return {std::make_shared<const Subject>(std::move(subject))};
}

/// Every scenario of the registered subjects, in the order in which they were added.
const std::vector<Scenario>& all_scenarios();

}  // namespace layoutbench::detail
