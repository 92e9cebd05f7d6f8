#pragma once

#include <layoutbench/kernels/body/body_access.hpp>
#include <layoutbench/kernels/body/frame.hpp>

namespace layoutbench::detail {

template <class W>
LAYOUTBENCH_DETAIL_INLINE Place place_of(const Sweep& sweep, const Position& at) {
  if constexpr (OnGrid<W>) {
    return {at.index, sweep.count, at.row, at.column, sweep.rows.divisor, sweep.height};
  } else {
    return {at.index, sweep.count, 0, at.index, sweep.count, 1};
  }
}

/// What `at.get<Member>` reads: the member, or one element of it if it is an array.
template <class W, auto Member>
struct Element {
  static_assert(is_listed<Member, ReadsOf<W>>,
                "get<&Record::field> reads a field that is not in the workload's Reads; other "
                "records show only fields that this launch does not write");

  using Type = std::remove_all_extents_t<MemberType<Member>>;
  static constexpr Index first = first_column<RecordOf<W>, Member>;
  static constexpr Index columns = column_count<Type>;
  static constexpr Index count = column_count<MemberType<Member>> / columns;
  /// Columns from one element to the next.
  static constexpr Index step = count > 1 ? columns : 0;
};

/// The last argument of a body: its place, other records, and the tables of its parameters.
template <class W, class View, class Tables, bool DeclaredOnly>
class At : public Place {
  using Record = RecordOf<W>;

 public:
  LAYOUTBENCH_DETAIL_INLINE At(const View& view, const Job<ParamsOf<W>>& job, Tables tables,
                               const Position& at)
      : Place(place_of<W>(job.sweep, at)), view_(view), job_(job), tables_(tables) {}

  /// The `Reads` of record `j`. Loads of fields that the caller does not use are dropped.
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE Record load(Index j) const {
    return load_at(job_.sweep.rows.split(j));
  }

  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE Record load(Index at_row, Index at_column) const {
    static_assert(OnGrid<W>, "at.load(row, column) needs 'static constexpr bool grid = true;'");
    return load_at({at_row * width + at_column, at_row, at_column});
  }

  /// One field of record `j`, or element `k` of an array field. A run-time `k` costs nothing here,
  /// whereas it would move a local record to the stack.
  template <auto Member>
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE auto get(Index j, Index k = 0) const {
    using Wanted = Element<W, Member>;
    return get_columns<Wanted>(job_.sweep.rows.split(j), k,
                               std::make_integer_sequence<Index, Wanted::columns>{});
  }

  template <class T, Index Size>
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE auto table(const Table<T, Size>& in_params) const {
    return tables_(in_params, &job_.params);
  }

 private:
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE Record load_at(const Position& at) const {
    Local<Record> other;
    BodyAccess<W, DeclaredOnly>::template load<ReadsOf<W>>(view_, at, &other);
    return *other;
  }

  template <class Wanted, Index... C>
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE auto get_columns(const Position& at, Index k,
                                                           ColumnList<C...> /*columns*/) const {
    using T = typename Wanted::Type;
    static_assert((spaced_evenly<typename View::Layout, Record, Wanted::first + C, Wanted::step,
                                 Wanted::count> &&
                   ...),
                  "get<&Record::array>(at, j, k) needs a layout that puts the elements of that "
                  "array at equal distances");
    Local<T> value;
    (load_bytes<column_bytes<T, C>, column_alignment<Record, Wanted::first + C>>(
         value.bytes + column_offset<T, C>,
         view_.template address<Wanted::first + C, Wanted::step>(at, k)),
     ...);
    return *value;
  }

  const View& view_;
  const Job<ParamsOf<W>>& job_;
  Tables tables_;
};

}  // namespace layoutbench::detail
