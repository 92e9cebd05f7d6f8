#pragma once

// Moves fields between a layout and local records. All offsets are constants, so the compiler keeps
// a record in registers and emits the loads and stores of hand-written code.

#include <layoutbench/layouts/detail/access/group_access.hpp>
#include <layoutbench/layouts/detail/address/addresses.hpp>

namespace layoutbench::detail {

template <class Record, class List, Index C>
inline constexpr bool covers_column = column_mask<Record, List>[C];

/// The `GroupAccess` for the `I`th group that holds columns of `List`.
template <class Record, class View, class List, class Always, Index Width, Index I>
struct NthGroup {
  static constexpr auto& all = grouped_columns<typename View::Layout, Record, List>;
  static constexpr Index group = all.groups[I];

  template <Index C>
  using Placed = ColumnAt<C, View::template offset_bytes<C>, covers_column<Record, Always, C>>;

  template <Index... K>
  static auto with(ColumnList<K...>)
      -> GroupAccess<Record, View::template stride_bytes<group>, View::template spare_bytes<group>,
                     Width, View::template word_bytes<group, Width>,
                     Placed<all.columns[all.starts[I] + K]>...>;

  using Type =
      decltype(with(std::make_integer_sequence<Index, all.starts[I + 1] - all.starts[I]>{}));
};

/// Loads and stores the fields of `List`, for `Width` neighbouring records at once. Those of
/// `Always` are stored as they are, and the others only where they have changed.
template <class Record, class View, class List, Index Width = 1, class Always = AllFields,
          class Groups = std::make_integer_sequence<
              Index, grouped_columns<typename View::Layout, Record, List>.count>>
class Access;

template <class Record, class View, class List, Index Width, class Always, Index... I>
class Access<Record, View, List, Width, Always, ColumnList<I...>> {
  static_assert(View::side_by_side % Width == 0,
                "this loop takes more neighbouring records at once than the layout puts together");

  template <Index Nth>
  using Group = NthGroup<Record, View, List, Always, Width, Nth>;

  template <Index Nth>
  static constexpr Storing declared =
      View::template in_shared<Group<Nth>::group> ? Storing::declared_to_shared : Storing::declared;

  /// Up to this many addresses are worth two registers each from the loads to the stores.
  static constexpr bool keeps_addresses = sizeof...(I) <= 16;

 public:
  /// A store has two steps, so that a loop can read all its pointers before it writes anything.
  struct Targets {
    Position at;
    std::byte* elements[keeps_addresses ? sizeof...(I) + 1 : 1];
  };

  LAYOUTBENCH_DETAIL_INLINE static void load([[maybe_unused]] const View& view,
                                             [[maybe_unused]] const Position& at,
                                             [[maybe_unused]] Local<Record>* records) {
    (Group<I>::Type::load(view.template element<Group<I>::group>(at), records), ...);
  }

  LAYOUTBENCH_DETAIL_INLINE static Targets aim([[maybe_unused]] const View& view,
                                               const Position& at) {
    if constexpr (keeps_addresses) {
      return {at, {view.template element<Group<I>::group>(at)...}};
    } else {
      return {at, {}};
    }
  }

  LAYOUTBENCH_DETAIL_INLINE static void store([[maybe_unused]] const View& view,
                                              [[maybe_unused]] const Targets& targets,
                                              [[maybe_unused]] const Local<Record>* records,
                                              [[maybe_unused]] const Local<Record>* before) {
    if constexpr (keeps_addresses) {
      (Group<I>::Type::template store<declared<I>>(targets.elements[I], records, before), ...);
    } else {
      Position at = targets.at;
#ifdef __CUDA_ARCH__
      // Hides the position, or the compiler would keep the addresses of the loads after all.
      if constexpr (View::by_rows) {
        asm volatile("" : "+l"(at.row), "+l"(at.column));
      } else {
        asm volatile("" : "+l"(at.index));
      }
#endif
      (Group<I>::Type::template store<declared<I>>(view.template element<Group<I>::group>(at),
                                                   records, before),
       ...);
    }
  }

  LAYOUTBENCH_DETAIL_INLINE static void store_undeclared(
      [[maybe_unused]] const View& view, [[maybe_unused]] const Position& at,
      [[maybe_unused]] const Local<Record>* records, [[maybe_unused]] const Local<Record>* before) {
    (Group<I>::Type::template store<Storing::undeclared>(view.template element<Group<I>::group>(at),
                                                         records, before),
     ...);
  }
};

/// Stores the fields of `List`, changed or not.
template <class List, class View, class Record>
LAYOUTBENCH_DETAIL_INLINE void put(const View& view, const Position& at,
                                   const Local<Record>& record) {
  using Out = Access<Record, View, List>;
  Out::store(view, Out::aim(view, at), &record, &record);
}

}  // namespace layoutbench::detail
