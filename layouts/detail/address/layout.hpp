#pragma once

#include <concepts>
#include <layoutbench/layouts/detail/address/addresses.hpp>
#include <layoutbench/layouts/detail/record/padding.hpp>

namespace layoutbench::detail {

/// The base of every layout. `Self` supplies `scheme<Record>()`, and all else follows from that.
template <class Self>
struct LayoutBase {  // NOLINT(bugprone-crtp-constructor-accessibility): it holds no state
  template <class Record>
  static Mapping map(Shape shape) {
    require_all_listed<Record>();
    return map_scheme(scheme_of<Self, Record>, shape);
  }

  template <class Record>
  using View = Addresses<Self, Record>;
};

template <class L, class Record>
concept LayoutOf = Described<Record> && requires {
  { L::template scheme<Record>() } -> std::convertible_to<Scheme<Record>>;
  typename L::template View<Record>;
};

}  // namespace layoutbench::detail
