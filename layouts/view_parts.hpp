#pragma once

// Some fields of one record of a view, and one field of all its records.

#include <layoutbench/layouts/view.hpp>

namespace layoutbench {
namespace detail {

template <class Record, auto Member>
using MemberIn =
    std::conditional_t<std::is_const_v<Record>, const MemberType<Member>, MemberType<Member>>;

/// A `T` in each record: a member or, with a `Count`, element `k` of an array of that many.
template <class T, Index First, class Record, class Layout, Index Count = 0>
struct ColumnSource {
  View<Record, Layout> view;
  Index k = 0;

  LAYOUTBENCH_DETAIL_INLINE decltype(auto) operator[](Index index) const {
    return refer<T, First>(within(ViewAccess::spot(view, index)));
  }

  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE auto begin() const {
    if constexpr (has_array_of<std::remove_const_t<T>, Layout, std::remove_const_t<Record>,
                               First>) {
      return reinterpret_cast<T*>(within(ViewAccess::origin(view)).template address<First>());
    } else {
      return IndexIterator<ColumnSource, T>(*this, 0);
    }
  }

  template <class Spot>
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE auto within(const Spot& record) const {
    if constexpr (Count == 0) {
      return record;
    } else {
      return ElementSpot<Spot, column_count<std::remove_const_t<T>>, Count>{record, k};
    }
  }
};

}  // namespace detail

/// The listed fields of a record, in the fewest loads; the others are zero.
template <class List, class Record, class Layout>
[[nodiscard]] LAYOUTBENCH_DETAIL_INLINE std::remove_const_t<Record> load(
    const View<Record, Layout>& view, Index index) {
  return detail::ViewAccess::spot(view, index).template load<List>();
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
  constexpr Index first = detail::first_column<std::remove_const_t<Record>, Member>;
  return detail::ColumnSource<detail::MemberIn<Record, Member>, first, Record, Layout>{view}
      .begin();
}

/// The same for element `k` of an array member.
template <auto Member, class Record, class Layout>
[[nodiscard]] LAYOUTBENCH_DETAIL_INLINE auto column(const View<Record, Layout>& view, Index k) {
  using Array = detail::MemberIn<Record, Member>;
  static_assert(std::is_array_v<Array>, "column<&Record::member>(view, k) is for an array member");
  constexpr Index first = detail::first_column<std::remove_const_t<Record>, Member>;
  constexpr Index count = std::extent_v<Array>;
  assert(k < count && "the index is past the end of an array member");
  return detail::ColumnSource<std::remove_extent_t<Array>, first, Record, Layout, count>{view, k}
      .begin();
}

}  // namespace layoutbench
