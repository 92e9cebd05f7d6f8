#pragma once

// From a list of fields to the columns that it covers.

#include <layoutbench/layouts/detail/record/columns.hpp>
#include <vector>

namespace layoutbench::detail {

/// Stands for all fields of any record.
struct AllFields {};

/// The fields that `List` leaves out.
template <class List>
struct Except {};

template <class... Lists>
struct Joined {
  using Type = Fields<>;
};

template <auto... A>
struct Joined<Fields<A...>> {
  using Type = Fields<A...>;
};

template <auto... A, auto... B, class... Rest>
struct Joined<Fields<A...>, Fields<B...>, Rest...> : Joined<Fields<A..., B...>, Rest...> {};

template <class... Lists>
using Join = typename Joined<Lists...>::Type;

template <auto Member, class List>
inline constexpr bool is_listed = true;

template <auto Member, auto... Members>
inline constexpr bool is_listed<Member, Fields<Members...>> =
    (std::is_same_v<Fields<Member>, Fields<Members>> || ...);

template <auto Member, class List>
inline constexpr bool is_listed<Member, Except<List>> = !is_listed<Member, List>;

template <auto Member, auto... Pointers>
constexpr void require_member(const Description<Pointers...>& /*listed*/) {
  static_assert(sizeof...(Pointers) == 0 || is_listed<Member, Fields<Pointers...>>,
                "a field in Fields<...> is not among those that LAYOUTBENCH_RECORD lists for this "
                "record; the instantiation below names both");
}

template <class Record, auto... Members>
constexpr void require_members(Fields<Members...> /*list*/) {
  (require_member<Members>(description<Record>), ...);
}

template <class Record>
constexpr void require_members(AllFields /*list*/) {}

template <class Record, class List>
constexpr void require_members(Except<List> /*list*/) {}

template <class List, auto... Pointers>
constexpr auto member_mask(const Description<Pointers...>& /*listed*/) {
  return std::array<bool, sizeof...(Pointers)>{is_listed<Pointers, List>...};
}

/// For each column, whether `List` covers it.
template <class Record, class List>
inline constexpr auto column_mask = [] {
  require_members<Record>(List{});
  constexpr auto members = member_mask<List>(description<Record>);
  std::array<bool, column_count<Record>> mask{};
  for (Index c = 0; c < mask.size(); ++c) {
    mask[c] = members[columns<Record>[c].member];
  }
  return mask;
}();

template <class Record, class List>
inline constexpr auto selected_columns = [] {
  constexpr auto& mask = column_mask<Record, List>;
  std::array<Index, count_of(mask.begin(), mask.end(), true)> selected{};
  Index count = 0;
  for (Index c = 0; c < mask.size(); ++c) {
    if (mask[c]) {
      selected[count++] = c;
    }
  }
  return selected;
}();

template <class Record, class List>
inline constexpr Index selected_bytes =
    record_info<Record>().bytes_of(selected_columns<Record, List>);

template <Index... C>
using ColumnList = std::integer_sequence<Index, C...>;

template <class Record, auto Member>
inline constexpr Index first_column = selected_columns<Record, Fields<Member>>[0];

/// Column numbers in rising order, for code that is not a template.
using Selection = std::vector<Index>;

inline Selection all_columns(const RecordInfo& record) {
  Selection all(record.columns.size());
  for (Index c = 0; c < all.size(); ++c) {
    all[c] = c;
  }
  return all;
}

template <class Record, class List>
Selection selection() {
  return {selected_columns<Record, List>.begin(), selected_columns<Record, List>.end()};
}

}  // namespace layoutbench::detail
