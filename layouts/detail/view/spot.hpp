#pragma once

// Where the records of a view are, and where the parts of one record are.

#include <cassert>
#include <layoutbench/layouts/detail/access/access.hpp>

namespace layoutbench {
struct Aos;
}

namespace layoutbench::detail {

/// Whether the `T` that starts at column `first` has a plain array to itself.
template <class T>
constexpr bool is_array_of(const SchemeInfo& scheme, Index first) {
  const Index group = scheme.slots[first].plane;
  bool same = scheme.rows == RowRule{} && scheme.groups[group].stride_bytes == sizeof(T) &&
              scheme.groups[group].alignment >= alignof(T);
  for (Index c = 0; c < column_count<T>; ++c) {
    same &= scheme.slots[first + c] == Slot{group, columns<T>[c].offset_bytes};
  }
  return same;
}

template <class T, class Layout, class Record, Index First>
inline constexpr bool has_array_of = is_array_of<T>(scheme_of<Layout, Record>, First);

/// Whether a view hands out real structs. Elsewhere `&view[i] + 1` would miss the next record, or
/// the compiler would not learn how well the layout is aligned.
template <class Layout>
inline constexpr bool has_real_structs = std::is_same_v<Layout, Aos>;

/// What a view needs beside the addresses where a layout has rows.
template <bool ByRows>
struct ViewRows {
  Divider rows{};
  /// Of the first region, to which a layout with a table does not point itself.
  std::byte* base = nullptr;
};

template <>
struct ViewRows<false> {};

/// All records of a view.
template <class Record, class Layout>
struct Records {
  using InKernels = typename Layout::template View<Record>;
  static constexpr bool plain = has_array_of<Record, Layout, Record, 0>;
  /// Only an array of the struct itself may be aligned to less than 16 bytes.
  using Addresses =
      std::conditional_t<plain, typename InKernels::Anywhere, typename InKernels::AlignedAnywhere>;

  Addresses addresses{};
  Index count = 0;
  // With [[no_unique_address]], nvcc gives the view another size on the device than on the host.
  ViewRows<Addresses::by_rows> rows;

  /// Tells two collections apart. It is null for one with no memory.
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE const void* origin() const {
    if constexpr (Addresses::by_rows) {
      return rows.base;
    } else {
      return addresses.base;
    }
  }

  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE Position position(Index index) const {
    assert(index < count && "the index is past the end of the view");
    if constexpr (Addresses::by_rows) {
      return rows.rows.split(index);
    } else {
      return {index, 0, 0};
    }
  }
};

/// One record. It holds the addresses by value, so that it may outlive a temporary view or
/// iterator.
template <class R, class L>
struct RecordSpot {
  using Record = R;
  using Layout = L;

  Records<Record, Layout> all;
  Position at;

  LAYOUTBENCH_DETAIL_INLINE static RecordSpot of(const Records<Record, Layout>& records,
                                                 const Position& position) {
    RecordSpot spot{records, position};
    spot.all.addresses.declare_alignment();
    return spot;
  }

  template <Index C, Index... Step>
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE std::byte* address(decltype(Step)... k) const {
    return all.addresses.template address<C, Step...>(at, k...);
  }

  template <class List>
  LAYOUTBENCH_DETAIL_INLINE void load(Local<Record>& record) const {
    Access<Record, decltype(all.addresses), List>::load(all.addresses, at, &record);
  }

  template <class List>
  LAYOUTBENCH_DETAIL_INLINE void store(const Record& record) const {
    put<List>(all.addresses, at, reinterpret_cast<const Local<Record>&>(record));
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

  LAYOUTBENCH_DETAIL_INLINE static void read(const Spot& spot, Local<T>& value) {
    if constexpr (std::is_same_v<T, Record>) {
      spot.template load<AllFields>(value);
    } else {
      (load_bytes<column_bytes<T, C>, column_alignment<Record, First + C>>(
           value.bytes + column_offset<T, C>, spot.template address<First + C>()),
       ...);
    }
  }

  LAYOUTBENCH_DETAIL_INLINE static void write(const Spot& spot, const T& value) {
    if constexpr (std::is_same_v<T, Record>) {
      spot.template store<AllFields>(value);
    } else {
      (write_column<C>(spot, reinterpret_cast<const Local<T>&>(value)), ...);
    }
  }

  /// Column by column, since another thread may be writing the neighbour in a wider word.
  LAYOUTBENCH_DETAIL_INLINE static void write_changed(const Spot& spot, const Local<T>& value,
                                                      const Local<T>& before) {
    ((differ<column_bytes<T, C>, column_alignment<T, C>>(value.bytes + column_offset<T, C>,
                                                         before.bytes + column_offset<T, C>)
          ? write_column<C>(spot, value)
          : void()),
     ...);
  }

 private:
  template <Index Nth>
  LAYOUTBENCH_DETAIL_INLINE static void write_column(const Spot& spot, const Local<T>& value) {
    store_bytes<column_bytes<T, Nth>, column_alignment<Record, First + Nth>>(
        spot.template address<First + Nth>(), value.bytes + column_offset<T, Nth>);
  }
};

}  // namespace layoutbench::detail
