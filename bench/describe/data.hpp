#pragma once

// Erases the types of a record and of its layouts.

#include <layoutbench/bench/describe/lanes.hpp>
#include <layoutbench/bench/describe/layouts.hpp>
#include <layoutbench/bench/model/record_type.hpp>
#include <layoutbench/bench/model/type_spelling.hpp>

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

/// A type with no layouts yet. The element of a plain array has no `name` and no `members`.
std::shared_ptr<RecordType> describe_type(const std::type_info& type, const RecordInfo& record,
                                          std::vector<Lane> lanes, const char* name = "",
                                          std::span<const MemberInfo> members = {});

/// Returns the layout's position.
Index add_layout(RecordType& type, const Naming& naming, void (*require_all_listed)());

template <class Record, class Layout>
Index add_layout(RecordType& type) {
  static_assert(LayoutOf<Layout, Record>);
  return add_layout(type, naming_of<Layout, Record>, require_all_listed<Record>);
}

/// Such code runs once, and as `cold` it takes the compiler less time.
template <class Record, class... Layouts>
__attribute__((cold)) std::shared_ptr<RecordType> describe_record(
    TypeList<Layouts...> /*layouts*/) {
  std::shared_ptr<RecordType> type =
      describe_type(typeid(Record), record_info<Record>(), lanes_of<Record>(),
                    description<Record>.name, description<Record>.members);
  append_column_names<Record>("", type->column_names);
  (add_layout<Record, Layouts>(*type), ...);
  return type;
}

}  // namespace layoutbench::detail
