#pragma once

// Where the parts of one record are, for a view.

#include <layoutbench/layouts/detail/access/access.hpp>

namespace layoutbench::detail {

/// One record. It holds the addresses by value, so that it may outlive a temporary view or
/// iterator.
template <class R, class A>
struct RecordSpot {
  using Record = R;
  using Layout = typename A::Layout;

  A addresses;
  Position at;

  template <Index C, Index... Step>
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE std::byte* address(decltype(Step)... k) const {
    return addresses.template address<C, Step...>(at, k...);
  }

  template <class List>
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE Record load() const {
    Local<Record> record;
    Access<Record, A, List>::load(addresses, at, &record);
    return *record;
  }

  template <class List>
  LAYOUTBENCH_DETAIL_INLINE void store(const Record& record) const {
    put<List>(addresses, at, reinterpret_cast<const Local<Record>&>(record));
  }
};

/// Element `index` of an array within `Outer`, which has `Count` elements of `Columns` columns. Its
/// columns go by the numbers that they have in element 0.
template <class Outer, Index Columns, Index Count>
struct ElementSpot {
  using Record = typename Outer::Record;
  using Layout = typename Outer::Layout;

  Outer outer;
  Index index;

  template <Index C, Index... Step>
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE std::byte* address(decltype(Step)... k) const {
    constexpr Index step = Count > 1 ? Columns : 0;
    static_assert(spaced_evenly<Layout, Record, C, step, Count>,
                  "a view needs a layout that puts the elements of an array at equal distances");
    return outer.template address<C, step, Step...>(index, k...);
  }
};

/// Moves a `T` whose first column is `First`.
template <class T, Index First, class Spot,
          class Each = std::make_integer_sequence<Index, column_count<T>>>
struct ValueAt;

template <class T, Index First, class Spot, Index... C>
struct ValueAt<T, First, Spot, ColumnList<C...>> {
  using Record = typename Spot::Record;

  LAYOUTBENCH_DETAIL_INLINE static T read(const Spot& spot) {
    if constexpr (std::is_same_v<T, Record>) {
      return spot.template load<AllFields>();
    } else {
      Local<T> value;
      (load_bytes<column_bytes<T, C>, column_alignment<Record, First + C>>(
           value.bytes + column_offset<T, C>, spot.template address<First + C>()),
       ...);
      return *value;
    }
  }

  LAYOUTBENCH_DETAIL_INLINE static void write(const Spot& spot, const T& value) {
    if constexpr (std::is_same_v<T, Record>) {
      spot.template store<AllFields>(value);
    } else {
      const auto* const bytes = reinterpret_cast<const unsigned char*>(&value);
      (store_bytes<column_bytes<T, C>, column_alignment<Record, First + C>>(
           spot.template address<First + C>(), bytes + column_offset<T, C>),
       ...);
    }
  }
};

}  // namespace layoutbench::detail
