#pragma once

#include <layoutbench/layouts/detail/record/template_name.hpp>

namespace layoutbench {

/// Some members of a record: `Fields<&Body::x, &Body::y>`.
template <auto... Members>
struct Fields {};

}  // namespace layoutbench

/// Describes a struct by listing all its members: `LAYOUTBENCH_RECORD(Body, x, y, vx, vy, m);`.
/// It stands in the struct's namespace or the global one, after those of its members' types.
#define LAYOUTBENCH_RECORD(...) LAYOUTBENCH_DETAIL_JOINER(__VA_ARGS__)(__VA_ARGS__)

/// Inside a class, lets a `LAYOUTBENCH_RECORD` in the same namespace list its private members:
/// `LAYOUTBENCH_FRIEND(Body);`.
#define LAYOUTBENCH_FRIEND(...)    \
  template <class LayoutbenchSelf> \
  friend constexpr auto LAYOUTBENCH_DETAIL_SIGNATURE(__VA_ARGS__)
