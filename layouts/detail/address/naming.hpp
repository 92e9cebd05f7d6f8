#pragma once

// What a layout is called in results, and how it is written in C++. A preset has a `name`, from
// which its type follows; for any other layout both follow from the scheme.

#include <cctype>
#include <layoutbench/layouts/detail/address/layout.hpp>
#include <string>

namespace layoutbench::detail {

/// `aos_aligned` gives `AosAligned`.
inline std::string pascal_case(std::string_view name) {
  std::string text;
  for (Index i = 0; i < name.size(); ++i) {
    if (name[i] != '_') {
      text += i == 0 || name[i - 1] == '_' ? static_cast<char>(std::toupper(name[i])) : name[i];
    }
  }
  return text;
}

struct Naming {
  SchemeInfo scheme;
  std::span<const MemberInfo> members;
  const char* preset = nullptr;
  /// Whether the preset takes the fields of its first group, as `Split::By<Fields<...>>` does.
  bool takes_fields = false;

  /// Such as `aosoa8` or `groups-x.y-vx.vy.vz=padded`.
  [[nodiscard]] std::string name() const {
    if (preset != nullptr) {
      return preset;
    }
    if (scheme.rows.tile() != 0) {
      return "aosoa" + std::to_string(scheme.rows.tile());
    }
    std::string text = "groups";
    for (Index g = 0; g < listed_groups(); ++g) {
      text.append("-")
          .append(member_list(g, "", "."))
          .append(scheme.groups[g].padded ? "=padded" : "");
    }
    return text;
  }

  /// The C++ type of the layout, for a record that is spelt `record`.
  [[nodiscard]] std::string spelling(const std::string& record) const {
    if (preset != nullptr) {
      return "layoutbench::" + pascal_case(preset) +
             (takes_fields ? "::By<" + fields(0, record) + ">" : "");
    }
    if (scheme.rows.tile() != 0) {
      return "layoutbench::Aosoa<" + std::to_string(scheme.rows.tile()) + ">";
    }
    std::string list;
    for (Index g = 0; g < listed_groups(); ++g) {
      const std::string group = fields(g, record);
      list += (list.empty() ? "" : ", ") +
              (scheme.groups[g].padded ? "layoutbench::Padded<" + group + ">" : group);
    }
    return "layoutbench::Groups<" + list + ">";
  }

 private:
  [[nodiscard]] std::string fields(Index group, const std::string& record) const {
    return "layoutbench::Fields<" + member_list(group, "&" + record + "::", ", ") + ">";
  }

  /// How many groups `Groups<...>` must list: the rest are single columns in the record's order.
  [[nodiscard]] Index listed_groups() const {
    Index listed = scheme.groups.size();
    for (Index c = scheme.slots.size(); c-- > 0 && listed > 0;) {
      const ColumnGroup& last = scheme.groups[listed - 1];
      listed -= scheme.slots[c].plane == listed - 1 && last.columns == 1 && !last.padded ? 1 : 0;
    }
    return listed;
  }

  [[nodiscard]] std::string member_list(Index group, const std::string& prefix,
                                        const char* separator) const {
    std::string list;
    Index last = members.size();
    for (Index c = 0; c < scheme.slots.size(); ++c) {
      if (scheme.slots[c].plane == group && scheme.record.columns[c].member != last) {
        last = scheme.record.columns[c].member;
        list += (list.empty() ? "" : separator) + prefix + members[last].name;
      }
    }
    return list;
  }
};

template <class Layout, class Record>
inline constexpr Naming naming_of = [] {
  Naming naming{scheme_of<Layout, Record>, description<Record>.members};
  if constexpr (requires { Layout::name; }) {
    naming.preset = Layout::name;
    naming.takes_fields = requires { typename Layout::FirstGroup; };
  }
  return naming;
}();

}  // namespace layoutbench::detail
