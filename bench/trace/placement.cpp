#include "bench/trace/placement.hpp"

#include <layoutbench/layouts/detail/address/scheme_mapping.hpp>

namespace layoutbench::detail {

Placement placement_of(const SchemeInfo& scheme, Shape shape) {
  Placement placement{map_scheme(scheme, shape)};
  for (const ColumnGroup& group : scheme.groups) {
    placement.joinings.push_back({group.alignment, group.spare_bytes});
  }
  return placement;
}

}  // namespace layoutbench::detail
