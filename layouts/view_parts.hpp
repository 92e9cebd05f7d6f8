#pragma once

// Some fields of one record of a view, and one field of all its records.

#include <layoutbench/layouts/view.hpp>

namespace layoutbench {
namespace detail {

template <class Record, auto Member>
using MemberIn = ConstLike<Record, MemberType<Member>>;

/// A `T` in each record: a member or, with a `Count`, element `k` of an array of that many.
template <class T, Index First, class Record, class Layout, Index Count = 0>
struct ColumnSource {
  using Spot = RecordSpot<Record, Layout>;
  using Writing = void;

  Records<Record, Layout> all;
  Index k = 0;

  LAYOUTBENCH_DETAIL_INLINE decltype(auto) operator[](Index index) const {
    return hand_out<T, First>(within(all.position(index)));
  }

  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE const void* origin() const { return all.origin(); }

  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE auto begin() const {
    if constexpr (has_array_of<std::remove_const_t<T>, Layout, Record, First>) {
      return reinterpret_cast<T*>(within({0, 0, 0}).template address<First>());
    } else {
      return IndexIterator<ColumnSource, T>(*this, 0);
    }
  }

  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE auto within(const Position& at) const {
    if constexpr (Count == 0) {
      return Spot::of(all, at);
    } else {
      return ElementSpot<Spot, column_count<std::remove_const_t<T>>, Count>{Spot::of(all, at), k};
    }
  }
};

}  // namespace detail

/// The listed fields of a record, in the fewest loads; the others are zero.
template <class List, class Record, class Layout>
[[nodiscard]] LAYOUTBENCH_DETAIL_INLINE std::remove_const_t<Record> load(
    const View<Record, Layout>& view, Index index) {
  detail::Local<std::remove_const_t<Record>> record;
  detail::ViewAccess::spot(view, index).template load<List>(record);
  return *record;
}

/// Stores the listed fields of `record`, and leaves the others as they are.
template <class List, class Record, class Layout>
LAYOUTBENCH_DETAIL_INLINE void store(const View<Record, Layout>& view, Index index,
                                     const std::type_identity_t<Record>& record) {
  static_assert(!std::is_const_v<Record>, "this is a View<const Record, Layout>, which only reads");
  detail::ViewAccess::spot(view, index).template store<List>(record);
}

/// One member of all records, from the first: a plain pointer where the layout has an array of it,
/// and otherwise an iterator.
template <auto Member, class Record, class Layout>
[[nodiscard]] LAYOUTBENCH_DETAIL_INLINE auto column(const View<Record, Layout>& view) {
  using Struct = std::remove_const_t<Record>;
  using Source = detail::ColumnSource<detail::MemberIn<Record, Member>,
                                      detail::first_column<Struct, Member>, Struct, Layout>;
  return Source{detail::ViewAccess::records(view)}.begin();
}

/// The same for element `k` of an array member.
template <auto Member, class Record, class Layout>
[[nodiscard]] LAYOUTBENCH_DETAIL_INLINE auto column(const View<Record, Layout>& view, Index k) {
  using Array = detail::MemberIn<Record, Member>;
  static_assert(std::is_array_v<Array>, "column<&Record::member>(view, k) is for an array member");
  using Struct = std::remove_const_t<Record>;
  constexpr Index count = std::extent_v<Array>;
  assert(k < count && "the index is past the end of an array member");
  using Source = detail::ColumnSource<std::remove_extent_t<Array>,
                                      detail::first_column<Struct, Member>, Struct, Layout, count>;
  return Source{detail::ViewAccess::records(view), k}.begin();
}

}  // namespace layoutbench
