#pragma once

#include <layoutbench/layouts/detail/address/layout.hpp>
#include <layoutbench/layouts/detail/record/selection.hpp>

namespace layoutbench {

/// A group whose struct is padded and aligned for the widest loads: to 2, 4 or 8 bytes if that
/// holds it, and otherwise to a multiple of 16.
template <class Members>
struct Padded {};

namespace detail {

template <class G>
struct GroupTraits {
  static_assert(sizeof(G) == 0, "each argument of Groups is Fields<...> or Padded<Fields<...>>");
  using Members = Fields<>;
  static constexpr bool padded = false;
};

template <auto... M>
struct GroupTraits<Fields<M...>> {
  using Members = Fields<M...>;
  static constexpr bool padded = false;
};

template <class Inner>
struct GroupTraits<Padded<Inner>> : GroupTraits<Inner> {
  static constexpr bool padded = true;
};

/// Places one argument of `Groups`.
constexpr void add_listed_group(auto& scheme, const auto& chosen_columns, bool padded) {
  scheme.add_group(chosen_columns);
  if (padded) {
    scheme.pad(vector_bytes, true);
  }
}

}  // namespace detail

/// An array of structs for each `G`, which is `Fields<...>` or `Padded<Fields<...>>`. A column that
/// no `G` lists gets an array of its own. It keeps together what a kernel reads at random.
template <class... G>
struct Groups : detail::LayoutBase<Groups<G...>> {
  template <class Record>
  static constexpr auto scheme() {
    detail::Scheme<Record> scheme;
    (detail::add_listed_group(scheme,
                              detail::column_mask<Record, typename detail::GroupTraits<G>::Members>,
                              detail::GroupTraits<G>::padded),
     ...);
    return scheme.add_rest_singly();
  }
};

}  // namespace layoutbench
