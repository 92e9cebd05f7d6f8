#pragma once

// The layouts in which a workload is measured.

#include <layoutbench/all_layouts.hpp>
#include <layoutbench/layouts/detail/address/naming.hpp>
#include <layoutbench/layouts/groups.hpp>

namespace layoutbench {

/// Layouts to rank beside the presets. In a workload: `using MoreLayouts = Layouts<Aosoa<8>>;`.
template <class... Each>
struct Layouts {};

namespace detail {

/// A layout that depends on the fields in use has a member template `By`.
template <class Layout, class Hot>
struct Applied {
  using Type = Layout;
};

template <class Layout, class Hot>
requires requires { typename Layout::template By<Hot>; }
struct Applied<Layout, Hot> {
  using Type = typename Layout::template By<Hot>;
};

template <class Hot, class... Layouts>
TypeList<typename Applied<Layouts, Hot>::Type...> apply_each(TypeList<Layouts...>);

template <class Layouts, class Hot>
using AppliedList = decltype(apply_each<Hot>(Layouts{}));

/// A layout that a workload lists is named by its value. So a split by other fields than the
/// preset's does not take that one's name.
template <class Layout>
struct Listed : LayoutBase<Listed<Layout>> {
  template <class Record>
  static constexpr auto scheme() {
    return Layout::template scheme<Record>();
  }
};

template <class Record, class Layout, class Known>
constexpr bool repeats() {
  if constexpr (std::is_base_of_v<Layout, Known>) {
    return true;
  } else if constexpr (LayoutOf<Known, Record>) {
    return same_scheme<Record, Layout, Known>;
  } else {
    return false;
  }
}

template <class Record, class... Known>
constexpr auto with_layouts(TypeList<Known...> known, Layouts<> /*more*/) {
  return known;
}

template <class Record, class... Known, class First, class... Rest>
constexpr auto with_layouts(TypeList<Known...> known, Layouts<First, Rest...> /*more*/) {
  constexpr bool is_layout = (std::is_same_v<First, Known> || ...) || LayoutOf<First, Record>;
  static_assert(is_layout, "MoreLayouts takes layouts, such as Aosoa<8> or Groups<Fields<...>>");
  if constexpr (!LayoutOf<First, Record>) {
    return with_layouts<Record>(known, Layouts<Rest...>{});
  } else if constexpr ((repeats<Record, First, Known>() || ...)) {
    return with_layouts<Record>(known, Layouts<Rest...>{});
  } else {
    return with_layouts<Record>(TypeList<Known..., Listed<First>>{}, Layouts<Rest...>{});
  }
}

template <class Known>
constexpr Known with_layouts_of(Known known, TypeList<> /*workloads*/) {
  return known;
}

template <class Known, class W, class... Rest>
constexpr auto with_layouts_of(Known known, TypeList<W, Rest...> /*workloads*/) {
  if constexpr (requires { typename W::MoreLayouts; }) {
    return with_layouts_of(with_layouts<typename W::Record>(known, typename W::MoreLayouts{}),
                           TypeList<Rest...>{});
  } else {
    return with_layouts_of(known, TypeList<Rest...>{});
  }
}

/// The presets, and then those that the workloads list themselves, each value once.
template <class... Workloads>
using LayoutsOf = decltype(with_layouts_of(AllLayouts{}, TypeList<Workloads...>{}));

}  // namespace detail
}  // namespace layoutbench
