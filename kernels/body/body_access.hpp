#pragma once

#include <layoutbench/kernels/body/traits.hpp>
#include <layoutbench/layouts/detail/access/access.hpp>

namespace layoutbench::detail {

/// The loads and stores around a body. Unless `DeclaredOnly`, fields that the workload does not
/// declare are loaded too, and stored if they change. The compiler drops all that for a field
/// that it sees the body leave alone, so the code is the same where the declarations are right.
template <class W, bool DeclaredOnly>
struct BodyAccess {
  using Record = RecordOf<W>;

  template <class List>
  using Rest = std::conditional_t<DeclaredOnly, Fields<>, Except<List>>;

  /// `Writes` need not have been loaded, so there is nothing to compare them with.
  template <class View, Index Width = 1>
  using Out = Access<Record, View, Stored<W>, Width, WritesOf<W>>;

  template <class List, Index Width = 1, class View>
  LAYOUTBENCH_DETAIL_INLINE static void load(const View& view, const Position& at,
                                             Local<Record>* records) {
    Access<Record, View, List, Width>::load(view, at, records);
    Access<Record, View, Rest<List>, Width>::load(view, at, records);
  }

  /// `targets` come from `Out::aim`. nvcc on GCC 13 cannot name their type here.
  template <Index Width = 1, class View, class Targets>
  LAYOUTBENCH_DETAIL_INLINE static void store(const View& view, const Targets& targets,
                                              const Local<Record>* records,
                                              const Local<Record>* before) {
    Out<View, Width>::store(view, targets, records, before);
    Access<Record, View, Rest<Stored<W>>, Width, Fields<>>::store_undeclared(view, targets.at,
                                                                             records, before);
  }

  template <class View>
  LAYOUTBENCH_DETAIL_INLINE static void store_at(const View& view, const Position& at,
                                                 const Local<Record>& record,
                                                 const Local<Record>& before) {
    store(view, Out<View>::aim(view, at), &record, &before);
  }
};

}  // namespace layoutbench::detail
