#pragma once

// What a launch hands to its kernel, and how threads are laid over the records.

#include <algorithm>
#include <layoutbench/layouts/detail/address/position.hpp>
#include <layoutbench/layouts/shape.hpp>

namespace layoutbench::detail {

/// The records to visit.
struct Sweep {
  Index count;
  Index height;
  /// From an index to a row: the grid's, or the one into which the layout folds a list.
  Divider rows;
  /// For loops that go by rows: from a thread to its row, and the columns to visit there.
  Divider row_threads;
  Index columns;
};

struct Task {
  Sweep sweep;
  /// Where a body's return values go.
  void* results;
};

template <class Params>
struct Job : Task {
  Params params;
};

/// All that a route carries. The parameters come last, so that their tables can be cut off.
template <class View, class Params>
struct Frame {
  View view;
  Job<Params> job;
};

/// How a loop spreads its threads.
struct Geometry {
  const char* name;
  unsigned threads;
  /// Records for each thread: side by side, and in the rows below (or, in a list, further on).
  Index across = 1;
  Index down = 1;
  /// Whether every row starts with a thread of its own, and how many columns it has (0: all).
  bool by_rows = false;
  Index columns = 0;
  /// Blocks for each multiprocessor that registers must allow; 0 leaves it to the compiler.
  unsigned min_blocks = 0;
};

struct LaunchPlan {
  Sweep sweep;
  Index blocks;
};

inline LaunchPlan plan_launch(const Geometry& geometry, Shape shape, Index row_records) {
  const Index width = shape.is_grid() ? shape.width() : row_records;
  Sweep sweep{shape.count(), shape.height(), Divider::by(width), {}, width};
  if (!geometry.by_rows) {
    return {sweep, divide_up(sweep.count, geometry.threads * geometry.across * geometry.down)};
  }
  if (geometry.columns != 0) {
    sweep.columns = std::min(width, geometry.columns);
  }
  // As in a two-dimensional launch, a warp stays within one row, unless rows are too short for it.
  Index row_threads = divide_up(sweep.columns, geometry.across);
  row_threads = row_threads < warp_threads ? row_threads : round_up(row_threads, warp_threads);
  sweep.row_threads = Divider::by(row_threads);
  const Index bands = divide_up(divide_up(sweep.count, width), geometry.down);
  return {sweep, divide_up(bands * row_threads, geometry.threads)};
}

}  // namespace layoutbench::detail
