#pragma once

#include <layoutbench/kernels/body/visitor.hpp>

namespace layoutbench::detail {

/// All pairs, a record per thread, with every other record read from global memory.
template <class W, class LayoutView, unsigned Threads = 256>
struct PairsLoop {
  using View = LayoutView;
  static constexpr Geometry geometry{.name = "pairs", .threads = Threads};

  template <class Visit>
  LAYOUTBENCH_DETAIL_INLINE static void run(const Visit& visitor, Index block, unsigned thread) {
    using Record = RecordOf<W>;
    using Moves = typename Visit::Moves;
    const Sweep& sweep = visitor.job.sweep;
    const Position at = sweep.rows.split(block * Threads + thread);
    if (at.index >= sweep.count) {
      return;
    }
    Local<Record> before;
    Moves::template load<Loaded<W>>(visitor.view, at, &before);
    Local<Record> self;
    self.copy_from(before);
    typename W::Accumulator sum{};
    // Row by row, as one would write it for a layout that has rows.
    const Index width = View::by_rows ? sweep.rows.divisor : sweep.count;
    for (Index row = 0, start = 0; start < sweep.count; ++row, start += width) {
      const Index columns = sweep.count - start < width ? sweep.count - start : width;
      for (Index column = 0; column < columns; ++column) {
        Local<Record> other;
        Moves::template load<ReadsOf<W>>(visitor.view, {start + column, row, column}, &other);
        W{}.pair(sum, *self, *other, visitor.job.params);
      }
    }
    W{}.finish(*self, sum, visitor.job.params);
    Moves::store_at(visitor.view, at, self, before);
  }
};

}  // namespace layoutbench::detail
