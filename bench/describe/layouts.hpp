#pragma once

// The layouts in which a workload is measured.

#include <layoutbench/all_layouts.hpp>

namespace layoutbench::detail {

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

/// The presets, and then those that the workloads list themselves.
template <class... Workloads>
using LayoutsOf = AllLayouts;

template <class Layout, class Record>
std::string layout_name() {
  return Layout::name;
}

/// The C++ type of the layout, for a record that is spelt `record`.
template <class Layout, class Record>
std::string layout_spelling(const std::string& /*record*/) {
  return Layout::name;
}

}  // namespace layoutbench::detail
