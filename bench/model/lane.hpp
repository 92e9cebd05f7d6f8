#pragma once

#include <layoutbench/layouts/detail/record/columns.hpp>

namespace layoutbench::detail {

/// One number in a record. A layout sees a member of class type as one column; inputs and checks
/// need the numbers inside it. Padding belongs to no lane.
struct Lane {
  Index offset_bytes;
  Index bytes;
  Kind kind;
  /// The class does not show its members, so the kind comes from its size and alignment.
  bool guessed = false;

  bool operator==(const Lane&) const = default;
};

/// 0 for a kind that is not floating point.
constexpr Index float_bytes(Kind kind) {
  return kind == Kind::float64                             ? 8
         : kind == Kind::float32                           ? 4
         : kind == Kind::float16 || kind == Kind::bfloat16 ? 2
                                                           : 0;
}

}  // namespace layoutbench::detail
