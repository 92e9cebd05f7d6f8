#pragma once

// What a program can use to declare its data, and its hand-written twins.

#include <layoutbench/bench/setup.hpp>

namespace layoutbench {

/// The element type of each collection, in the order in which `fill` and `step` take them.
template <class... Elements>
struct Collections {};

/// A collection whose order is free, such as a queue that threads append to.
template <class Element>
struct Unordered {};

/// A hand-written step that is checked and timed beside the program's own, as `twin:1`.
template <class Program>
struct StepTwin {
  /// One layout for all record types, or one for each: `soa`, or `aos,soa`.
  const char* layout;
  void (*step)(const Program& program, std::span<const TwinData> collections, Stream stream);
};

}  // namespace layoutbench
