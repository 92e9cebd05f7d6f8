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

  /// Whether long arrays move in loops, straight to and from the body's record. Undeclared fields
  /// rule that out, since they need all of the record from before the body.
  static constexpr bool in_loops = DeclaredOnly && CopiesArrays<W>;
  using ForBody = std::conditional_t<in_loops, UnsetLocal<Record>, Local<Record>>;

  template <class List>
  static auto written_out() {
    if constexpr (in_loops) {
      return ByLength<W, List, false>{};
    } else {
      return List{};
    }
  }

  template <class List>
  using Short = decltype(written_out<List>());
  template <class List>
  using Rest = std::conditional_t<DeclaredOnly, Fields<>, Except<List>>;

  /// `Writes` need not have been loaded, so there is nothing to compare them with.
  template <class View, Index Width = 1>
  using Out = Access<Record, View, Short<Stored<W>>, Width, WritesOf<W>>;

  template <class List, Index Width = 1, class View>
  LAYOUTBENCH_DETAIL_INLINE static void load(const View& view, const Position& at,
                                             Local<Record>* records) {
    Access<Record, View, Short<List>, Width>::load(view, at, records);
    Access<Record, View, Rest<List>, Width>::load(view, at, records);
  }

  /// Gives the body's record its values, once `before` has been loaded from `view`.
  template <class View>
  LAYOUTBENCH_DETAIL_INLINE static void fill([[maybe_unused]] const View& view,
                                             [[maybe_unused]] const Position& at,
                                             Local<Record>& record,
                                             [[maybe_unused]] const Local<Record>& before) {
    if constexpr (in_loops) {
      load<Loaded<W>>(view, at, &record);
      move_long(view, at, record.bytes, ByLength<W, Loaded<W>, true>{});
    } else {
      record.copy_from(before);
    }
  }

  /// `targets` come from `Out::aim`. nvcc on GCC 13 cannot name their type here.
  template <Index Width = 1, class View, class Targets>
  LAYOUTBENCH_DETAIL_INLINE static void store(const View& view, const Targets& targets,
                                              const Local<Record>* records,
                                              const Local<Record>* before) {
    Out<View, Width>::store(view, targets, records, before);
    Access<Record, View, Rest<Stored<W>>, Width, Fields<>>::store_undeclared(view, targets.at,
                                                                             records, before);
    if constexpr (in_loops) {
      move_long(view, targets.at, records->bytes, ByLength<W, Stored<W>, true>{});
    }
  }

  template <class View>
  LAYOUTBENCH_DETAIL_INLINE static void store_at(const View& view, const Position& at,
                                                 const Local<Record>& record,
                                                 const Local<Record>& before) {
    store(view, Out<View>::aim(view, at), &record, &before);
  }

 private:
  template <class View, class Byte, auto... Members>
  LAYOUTBENCH_DETAIL_INLINE static void move_long([[maybe_unused]] const View& view,
                                                  [[maybe_unused]] const Position& at,
                                                  [[maybe_unused]] Byte* record,
                                                  Fields<Members...> /*arrays*/) {
    (move_long_array<Record, Members>(view, at, record), ...);
  }
};

}  // namespace layoutbench::detail
