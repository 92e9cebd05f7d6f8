#pragma once

// What the bytes of a column mean: how to make a sensible value, and how to judge one.

#include <layoutbench/bench/setup.hpp>
#include <layoutbench/layouts/detail/record/columns.hpp>
#include <optional>

namespace layoutbench::detail {

/// Floating-point lanes from 0.5 to 1.5, integers from 1 to 100, 0 or 1 for a `bool` or an enum.
/// The bytes of any other type differ from record to record and are normal numbers as floats.
void generate_value(const Column& column, std::byte* value, Random& random);

/// A column of `count` records, `stride_bytes` apart.
struct Values {
  const std::byte* start;
  Index stride_bytes;
  Index count;

  const std::byte* operator[](Index i) const { return start + i * stride_bytes; }
};

/// What the rounding of fused and unfused multiply-adds needs. Its absolute part follows the size
/// of the column's values, so that it neither rejects results near zero nor hides small data.
Tolerance default_tolerance(const Column& column, const Values& expected, const Values& before);

/// The first value that differs: by more than the tolerance if there is one and the column is
/// floating point, and otherwise in any bit.
std::optional<Index> first_difference(const Column& column, const Values& got,
                                      const Values& expected, std::optional<Tolerance> tolerance);

std::string format_value(const Column& column, const std::byte* value);

}  // namespace layoutbench::detail
