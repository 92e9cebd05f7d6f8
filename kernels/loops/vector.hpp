#pragma once

#include <layoutbench/kernels/body/visitor.hpp>

namespace layoutbench::detail {

/// A thread takes `Width` neighbouring records, with one wide access for each column. It needs a
/// layout with an array for each column, and pays while the records fit in registers.
template <class W, class LayoutView, Index Width, unsigned Threads = 256>
struct VectorLoop {
  using View = LayoutView;
  static constexpr Geometry geometry{"vector", Threads, Width, 1, View::by_rows};

  template <class Visit>
  LAYOUTBENCH_DETAIL_INLINE static void run(const Visit& visitor, Index block, unsigned thread) {
    const Sweep& sweep = visitor.job.sweep;
    Position at{(block * Threads + thread) * Width, 0, 0};
    Index end = sweep.count;
    if constexpr (View::by_rows) {
      const Position slot = sweep.row_threads.split(block * Threads + thread);
      const Index row_start = slot.row * sweep.columns;
      at = {row_start + slot.column * Width, slot.row, slot.column * Width};
      end = row_start + sweep.columns < end ? row_start + sweep.columns : end;
    }
    if (at.index + Width > end) {
      visitor.visit_each(at.index, 1, end);
      return;
    }
    Local<RecordOf<W>> records[Width];
    Visit::In::template load<Width>(visitor.view, at, records);
    const auto targets = Visit::Out::aim(visitor.view, at);
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Width; ++r) {
      visitor.apply(records[r], View::by_rows ? Position{at.index + r, at.row, at.column + r}
                                              : sweep.rows.split(at.index + r));
    }
    Visit::Out::template store<Width>(visitor.view, targets, records);
  }
};

}  // namespace layoutbench::detail
