#pragma once

// Erases the types of a record and of its layouts.

#include <layoutbench/bench/describe/lanes.hpp>
#include <layoutbench/bench/describe/layouts.hpp>
#include <layoutbench/bench/model/workload_info.hpp>

namespace layoutbench::detail {

template <class T>
__attribute__((cold, noinline)) void append_column_names(const std::string& prefix,
                                                         std::vector<std::string>& names) {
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

LayoutInfo describe_layout(const Naming& naming, Mapping (*map)(Shape),
                           const std::string& record_type);

template <class Record, class Layout>
LayoutInfo describe_layout(const std::string& record_type) {
  return describe_layout(naming_of<Layout, Record>, Layout::template map<Record>, record_type);
}

/// Fills in the names of a record and of its members.
void name_record(WorkloadInfo& info, const char* name, const std::type_info& type,
                 std::span<const MemberInfo> members);

LayoutInfo& add_layout(WorkloadInfo& info, const Naming& naming, Mapping (*map)(Shape));

/// Fills in the record and every layout, and calls `more(Tag<Layout>, LayoutInfo&)` for each.
/// Such code runs once, and as `cold` it takes the compiler less time.
template <class Record, class More, class... Layouts>
__attribute__((cold)) WorkloadInfo describe_data(const char* name, More more,
                                                 TypeList<Layouts...> /*layouts*/) {
  WorkloadInfo info;
  info.name = name;
  info.record = record_info<Record>();
  info.lanes = lanes_of<Record>();
  name_record(info, description<Record>.name, typeid(Record), description<Record>.members);
  append_column_names<Record>("", info.column_names);
  const auto add = [&]<class Layout>(Tag<Layout> tag) {
    static_assert(LayoutOf<Layout, Record>);
    more(tag, add_layout(info, naming_of<Layout, Record>, Layout::template map<Record>));
  };
  (add(Tag<Layouts>{}), ...);
  return info;
}

}  // namespace layoutbench::detail
