#pragma once

#include <layoutbench/layouts/detail/address/mapping.hpp>

namespace layoutbench::detail {

/// The memory of one end of a copy. The type of a span or a view leaves it unknown.
enum class Where { host, pinned, device, unknown };

inline void require_apart(const Mapping& a, const Mapping& b) {
  const auto before = [](const Region& first, const Region& second) {
    return reinterpret_cast<std::uintptr_t>(first.base) + first.span_bytes() <=
           reinterpret_cast<std::uintptr_t>(second.base);
  };
  // Regions after the first are allocations that only the views of one buffer share.
  if (!before(a.regions[0], b.regions[0]) && !before(b.regions[0], a.regions[0])) {
    throw Error("the two ends of this copy overlap in memory; copy through a third place");
  }
}

}  // namespace layoutbench::detail
