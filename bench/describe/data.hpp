#pragma once

// Erases the types of a record and of its layouts.

#include <layoutbench/bench/describe/lanes.hpp>
#include <layoutbench/bench/describe/layouts.hpp>
#include <layoutbench/bench/model/workload_info.hpp>

namespace layoutbench::detail {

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

template <class Record, class Layout>
LayoutInfo describe_layout(const std::string& record_type) {
  LayoutInfo layout;
  layout.name = layout_name<Layout, Record>();
  layout.type = layout_spelling<Layout, Record>(record_type);
  layout.scheme = scheme_of<Layout, Record>;
  layout.map = Layout::template map<Record>;
  return layout;
}

/// Fills in the record and every layout, and calls `more(Tag<Layout>, LayoutInfo&)` for each.
template <class Record, class Hot, class More, class... Layouts>
WorkloadInfo describe_data(const char* name, More more, TypeList<Layouts...> /*layouts*/) {
  WorkloadInfo info;
  info.name = name;
  info.record = record_info<Record>();
  info.lanes = lanes_of<Record>();
  info.record_name = description<Record>.name;
  info.record_type = type_spelling(typeid(Record));
  for (const MemberInfo& member : description<Record>.members) {
    info.member_names.emplace_back(member.name);
  }
  append_column_names<Record>("", info.column_names);
  const auto add = [&]<class Layout>(Tag<Layout> tag) {
    static_assert(LayoutOf<Layout, Record>);
    more(tag, info.layouts.emplace_back(describe_layout<Record, Layout>(info.record_type)));
  };
  (add(Tag<typename Applied<Layouts, Hot>::Type>{}), ...);
  return info;
}

}  // namespace layoutbench::detail
