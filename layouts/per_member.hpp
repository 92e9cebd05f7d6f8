#pragma once

#include <layoutbench/layouts/detail/address/layout.hpp>

namespace layoutbench {

/// An array for each top-level member, kept whole: one of `float3`, one of `float[48]`. It is what
/// most codes call SoA. A member read at random takes one fetch, and unused members are not moved.
struct PerMember : detail::LayoutBase<PerMember> {
  static constexpr const char* name = "per_member";

  template <class Record>
  static constexpr auto scheme() {
    detail::Scheme<Record> scheme;
    for (const detail::MemberInfo& member : detail::description<Record>.members) {
      scheme.add_as_it_is(member.offset_bytes, member.bytes, member.alignment);
    }
    return scheme;
  }
};

}  // namespace layoutbench
