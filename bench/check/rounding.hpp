#pragma once

// Tells rounding from a mistake in one floating-point lane. A tolerance that follows the size of
// the values cannot: a value of 1e30 in the field, or a step that is small beside the value that it
// changes, would hide an error as large as the step itself.

#include <layoutbench/bench/model/lane.hpp>

namespace layoutbench::detail {

/// How far one value lies from the reference's.
struct Deviation {
  /// Infinite where either is no finite number.
  double error;
  /// The magnitude of the reference's value, and of what the launch changed it by.
  double size;
  double change;

  /// Each pointer is the start of a record.
  static Deviation of(const Lane& lane, const std::byte* before, const std::byte* expected,
                      const std::byte* got);

  /// Whether the step has plainly done its work on this value.
  [[nodiscard]] bool is_small_beside_change() const { return error <= change / 4; }
};

/// What the values of a lane show of how the step rounds.
struct Rounding {
  /// The values whose error is small beside both their size and their change.
  Index count = 0;
  double largest_error = 0;
  double largest_size = 0;

  /// Counts a value whose error is at most `share` of its size.
  void note(const Deviation& deviation, double share);
  void add(const Rounding& other);

  /// Where terms cancel, a small value gets the error of a large one.
  [[nodiscard]] double most_error() const { return 4 * largest_error; }
  /// How many such errors may be as large as their value's change, since that is near zero by
  /// chance. Where nothing is rounded, none may.
  [[nodiscard]] Index most_beyond_change() const { return count == 0 ? 0 : 2 + count / 64; }
};

}  // namespace layoutbench::detail
