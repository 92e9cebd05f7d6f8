#pragma once

#include <layoutbench/kernels/body/at.hpp>
#include <layoutbench/kernels/body/results.hpp>

namespace layoutbench::detail {

/// The steps of which every loop is made: load the fields, run the body, store.
template <class W, class View, class Tables, unsigned Threads, bool DeclaredOnly>
struct Visitor {
  using Record = RecordOf<W>;
  using Result = std::conditional_t<Returns<W>, ResultOf<W>, Nothing>;
  using Moves = BodyAccess<W, DeclaredOnly>;
  using Delivery = ResultStore<ResultOf<W>, Threads>;

  const View& view;
  const Job<ParamsOf<W>>& job;
  Tables tables;

  /// Runs the body on `record`, which starts as a copy of `before`, as loaded from `source`. The
  /// two are kept apart, since a run-time index would move `record` to the stack.
  template <class Source>
  LAYOUTBENCH_DETAIL_INLINE Result apply(const Source& source, Local<Record>& record,
                                         const Local<Record>& before, const Position& at) const {
    const At<W, View, Tables, DeclaredOnly> around(view, job, tables, at);
    Moves::fill(source, at, record, before);
    if constexpr (Returns<W>) {
      return call_body<W>(*record, job.params, around);
    } else {
      call_body<W>(*record, job.params, around);
      return {};
    }
  }

  /// Visits several records with all loads before the first store, those of pointers included. As
  /// far as the compiler knows a store could change any of them. Keeping this order is what puts
  /// the routes on equal terms, with no `__restrict__` on any.
  template <Index Count>
  LAYOUTBENCH_DETAIL_INLINE void visit(const Position* at) const {
    using Out = typename Moves::template Out<View>;
    Local<Record> before[Count];
    typename Moves::ForBody records[Count];
    Result results[Count];
    typename Out::Targets targets[Count];
    Delivery deliveries[Count];
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Count; ++r) {
      Moves::template load<Loaded<W>>(view, at[r], &before[r]);
      targets[r] = Out::aim(view, at[r]);
    }
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Count; ++r) {
      deliveries[r] = Delivery(job.results, at[r].index);
    }
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Count; ++r) {
      results[r] = apply(view, records[r], before[r], at[r]);
    }
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Count; ++r) {
      const Local<Record>& record = records[r];
      Moves::store(view, targets[r], &record, &before[r]);
      deliveries[r].store(results[r]);
    }
  }

  /// The tail of a loop: one record at a time, at indices `first`, `first + step`, ... below `end`.
  LAYOUTBENCH_DETAIL_INLINE void visit_each(Index first, Index step, Index end) const {
    LAYOUTBENCH_DETAIL_NO_UNROLL
    for (Index index = first; index < end; index += step) {
      const Position at = job.sweep.rows.split(index);
      visit<1>(&at);
    }
  }
};

}  // namespace layoutbench::detail
