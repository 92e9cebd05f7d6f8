#pragma once

// How far the lanes of a kernel's output may lie from the reference's.

#include "bench/data/batch.hpp"

namespace layoutbench::detail {

/// What fused and unfused multiply-adds may differ by, as a share of the value.
double rounding_share(Kind kind);

bool is_close(double got, double expected, const Tolerance& tolerance);

/// One thing to compare in each element of a collection.
struct Rule {
  /// The collection's position among those that are compared together.
  Index array;
  Index column;
  Lane lane;
  /// Whether a launch writes it.
  bool stored;
  /// Without a tolerance, all bits must match.
  std::optional<Tolerance> tolerance{};

  [[nodiscard]] bool passes(const std::byte* got, const std::byte* expected) const;
};

/// The element, by its index in the collection, that breaks a rule.
struct Miss {
  Rule rule;
  Index element;
};

/// The rules for `count` records of a batch from `first` on. Unless the workload has its `own`
/// tolerance, the absolute part follows the size of each column's values there, so that it neither
/// rejects results near zero nor hides small data.
std::vector<Rule> rules_for(const Batch& before, const Batch& expected, Index first, Index count,
                            std::optional<Tolerance> own);

}  // namespace layoutbench::detail
