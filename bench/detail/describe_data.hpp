#pragma once

// Erases the types of a record and of its layouts.

#include <layoutbench/all_layouts.hpp>
#include <layoutbench/bench/detail/workload_info.hpp>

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

template <class T>
void append_column_names(const std::string& prefix, std::vector<std::string>& names) {
  if constexpr (std::is_array_v<T>) {
    for (Index k = 0; k < std::extent_v<T>; ++k) {
      append_column_names<std::remove_extent_t<T>>(prefix + "[" + std::to_string(k) + "]", names);
    }
  } else if constexpr (Described<T>) {
    each_member(description<T>, [&]<class M>(Tag<M>, Index, const MemberInfo& info) {
      append_column_names<M>(prefix + (prefix.empty() ? "" : ".") + info.name, names);
    });
  } else {
    names.push_back(prefix);
  }
}

/// `layoutbench::Soa` for `soa`; with hot fields, `layoutbench::Split::By<Fields<...>>`.
std::string layout_type_name(const WorkloadInfo& info, const std::string& layout,
                             std::span<const bool> hot_members);

/// Fills in the record and every layout, and calls `more(Tag<Layout>, LayoutInfo&)` for each.
template <class Record, class Hot, class More, class... Layouts>
WorkloadInfo describe_data(const char* name, More more, TypeList<Layouts...> /*layouts*/) {
  WorkloadInfo info;
  info.name = name;
  info.record = record_info<Record>();
  info.record_name = description<Record>.name;
  for (const MemberInfo& member : description<Record>.members) {
    info.member_names.emplace_back(member.name);
  }
  append_column_names<Record>("", info.column_names);
  static constexpr auto hot = member_mask<Hot>(description<Record>);
  const auto add = [&]<class Layout>(Tag<Layout> tag, bool by_fields) {
    static_assert(LayoutOf<Layout, Record>);
    LayoutInfo& layout = info.layouts.emplace_back();
    layout.name = Layout::name;
    layout.type = layout_type_name(info, layout.name, {hot.data(), by_fields ? hot.size() : 0});
    layout.map = Layout::template map<Record>;
    more(tag, layout);
  };
  (add(Tag<typename Applied<Layouts, Hot>::Type>{},
       !std::is_same_v<typename Applied<Layouts, Hot>::Type, Layouts>),
   ...);
  return info;
}

}  // namespace layoutbench::detail
