#pragma once

#include <layoutbench/kernels/body/at.hpp>

namespace layoutbench::detail {

/// The steps of which every loop is made: load the declared fields, run the body, store.
template <class W, class View, class Tables>
struct Visitor {
  using Record = RecordOf<W>;
  using Result = std::conditional_t<Returns<W>, ResultOf<W>, Nothing>;
  using In = Access<Record, View, Loaded<W>>;
  using Out = Access<Record, View, Stored<W>>;

  const View& view;
  const Job<ParamsOf<W>>& job;
  Tables tables;

  LAYOUTBENCH_DETAIL_INLINE Result apply(Local<Record>& record, const Position& at) const {
    const At<W, View, Tables> around(view, job, tables, at);
    if constexpr (Returns<W>) {
      return call_body<W>(*record, job.params, around);
    } else {
      call_body<W>(*record, job.params, around);
      return {};
    }
  }

  LAYOUTBENCH_DETAIL_INLINE static void deliver([[maybe_unused]] void* results,
                                                [[maybe_unused]] const Position& at,
                                                [[maybe_unused]] const Result& result) {
    if constexpr (Returns<W>) {
      in_global_memory(static_cast<Result*>(results))[at.index] = result;
    }
  }

  /// Visits several records with all loads before the first store, those of pointers included. As
  /// far as the compiler knows a store could change any of them. Keeping this order is what puts
  /// the routes on equal terms, with no `__restrict__` on any.
  template <Index Count>
  LAYOUTBENCH_DETAIL_INLINE void visit(const Position* at) const {
    Local<Record> records[Count];
    Result results[Count];
    typename Out::Targets targets[Count];
    void* const result_array = job.results;
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Count; ++r) {
      In::load(view, at[r], &records[r]);
      targets[r] = Out::aim(view, at[r]);
    }
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Count; ++r) {
      results[r] = apply(records[r], at[r]);
    }
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Count; ++r) {
      Out::store(view, targets[r], &records[r]);
      deliver(result_array, at[r], results[r]);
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
