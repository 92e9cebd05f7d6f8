#pragma once

// What a layout is called in results, and how it is written in C++. A preset has a `name`, from
// which its type follows; for any other layout both follow from the scheme.

#include <cctype>
#include <layoutbench/layouts/detail/address/layout.hpp>
#include <string>

namespace layoutbench::detail {

struct Naming {
  SchemeInfo scheme;
  std::span<const MemberInfo> members;

  /// Such as `aosoa8` or `groups-x.y-vx.vy.vz=padded`.
  [[nodiscard]] std::string name() const {
    if (scheme.rows.tile() != 0) {
      return "aosoa" + std::to_string(scheme.rows.tile());
    }
    std::string text = "groups";
    for (Index g = 0; g < listed_groups(); ++g) {
      text += "-" + member_list(g, "", ".") + (scheme.groups[g].padded ? "=padded" : "");
    }
    return text;
  }

  [[nodiscard]] std::string spelling(const std::string& record) const {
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

  [[nodiscard]] std::string fields(Index group, const std::string& record) const {
    return "layoutbench::Fields<" + member_list(group, "&" + record + "::", ", ") + ">";
  }

 private:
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

template <class Layout>
concept Preset = requires {
  Layout::name;
};

template <class Layout, class Record>
std::string layout_name() {
  if constexpr (Preset<Layout>) {
    return Layout::name;
  } else {
    return Naming{scheme_of<Layout, Record>, description<Record>.members}.name();
  }
}

/// The C++ type of the layout, for a record that is spelt `record`.
template <class Layout, class Record>
std::string layout_spelling(const std::string& record) {
  [[maybe_unused]] const Naming naming{scheme_of<Layout, Record>, description<Record>.members};
  if constexpr (!Preset<Layout>) {
    return naming.spelling(record);
  } else if constexpr (requires { typename Layout::FirstGroup; }) {
    return "layoutbench::" + pascal_case(Layout::name) + "::By<" + naming.fields(0, record) + ">";
  } else {
    return "layoutbench::" + pascal_case(Layout::name);
  }
}

}  // namespace layoutbench::detail
