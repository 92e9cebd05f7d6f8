#pragma once

// Pairs the elements of a collection whose order is free with the reference's.

#include "bench/check/tolerance.hpp"
#include "bench/check/variation.hpp"

namespace layoutbench::detail {

/// What is left once the elements with the very same bits are set aside.
struct Pairing {
  struct Pair {
    Index expected;
    Index got;
  };

  /// The partners that pass the rules.
  std::vector<Pair> pairs;
  /// The expected elements with no partner.
  Misses alone;
  /// If there are any, the positions of the rules whose lanes hold other values. It is empty where
  /// values have only changed places between elements.
  std::vector<Index> blamed;
};

/// Gives up once more than `most_alone` have no partner. Only elements with no exact match are
/// sorted.
Pairing pair_in_any_order(const Elements& got, const Elements& expected, Index count,
                          std::span<const Rule> rules, Index most_alone);

}  // namespace layoutbench::detail
