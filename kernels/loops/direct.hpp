#pragma once

#include <layoutbench/kernels/body/visitor.hpp>

namespace layoutbench::detail {

template <class W>
constexpr Index visited_columns() {
  if constexpr (OnColumns<W>) {
    return W::columns;
  } else {
    return 0;
  }
}

/// Neighbouring threads take neighbouring records, straight from global memory. With a `Depth`
/// above 1 a thread takes that many, a block apart in a list and one below the other in a grid:
/// more loads are in flight, and a stencil finds the rows above and below in L1.
template <class W, class LayoutView, Index Depth = 1, unsigned Threads = 256>
struct DirectLoop {
  using View = LayoutView;
  static constexpr Geometry geometry{.name = "direct",
                                     .threads = Threads,
                                     .down = Depth,
                                     .by_rows = OnGrid<W>,
                                     .columns = visited_columns<W>()};

  template <class Visit>
  LAYOUTBENCH_DETAIL_INLINE static void run(const Visit& visitor, Index block, unsigned thread) {
    const Sweep& sweep = visitor.job.sweep;
    Position at[Depth];
    Index step = Threads;
    if constexpr (OnGrid<W>) {
      const Position slot = sweep.row_threads.split(block * Threads + thread);
      if (slot.column >= sweep.columns) {
        return;
      }
      step = sweep.rows.divisor;
      LAYOUTBENCH_DETAIL_UNROLL
      for (Index d = 0; d < Depth; ++d) {
        const Index row = slot.row * Depth + d;
        at[d] = {row * step + slot.column, row, slot.column};
      }
    } else {
      LAYOUTBENCH_DETAIL_UNROLL
      for (Index d = 0; d < Depth; ++d) {
        at[d] = sweep.rows.split((block * Depth + d) * Threads + thread);
      }
    }
    if (at[Depth - 1].index < sweep.count) {
      visitor.template visit<Depth>(at);
    } else if constexpr (Depth > 1) {
      visitor.visit_each(at[0].index, step, sweep.count);
    }
  }
};

}  // namespace layoutbench::detail
