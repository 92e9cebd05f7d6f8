#pragma once

#include "bench/measure/cell.hpp"
#include "bench/model/median.hpp"

namespace layoutbench::detail {

/// What became of one cell.
struct Row {
  enum class Outcome { measured, skipped, failed };

  std::string name;
  std::string group;
  Outcome outcome = Outcome::measured;
  /// Why it was skipped, or how it failed.
  std::string message{};
  /// The median sample of each round.
  std::vector<double> round_seconds{};
  Index samples = 0;
  Facts facts{};

  [[nodiscard]] double seconds() const { return median(round_seconds); }
};

}  // namespace layoutbench::detail
