#pragma once

#include <layoutbench/kernels/body/visitor.hpp>

namespace layoutbench::detail {

/// A thread takes `Width` neighbouring records, with one wide access for each group of columns.
/// It pays where the elements of those are small, and while the records fit in registers.
template <class W, class LayoutView, Index Width, unsigned Threads = 256>
struct VectorLoop {
  using View = LayoutView;
  static constexpr Geometry geometry{
      .name = "vector", .threads = Threads, .across = Width, .by_rows = View::by_rows};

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
    using Moves = typename Visit::Moves;
    Local<RecordOf<W>> before[Width];
    Local<RecordOf<W>> records[Width];
    Moves::template load<Loaded<W>, Width>(visitor.view, at, before);
    const auto targets = Moves::template Out<View, Width>::aim(visitor.view, at);
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Width; ++r) {
      visitor.apply(visitor.view, records[r], before[r],
                    View::by_rows ? Position{at.index + r, at.row, at.column + r}
                                  : sweep.rows.split(at.index + r));
    }
    Moves::template store<Width>(visitor.view, targets, records, before);
  }
};

}  // namespace layoutbench::detail
