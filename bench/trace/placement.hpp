#pragma once

#include <layoutbench/layouts/detail/address/mapping.hpp>

namespace layoutbench::detail {

/// Where a collection lies, and what the compiler knows of that. It need not be allocated.
struct Placement {
  Mapping mapping;
  /// For each plane, the widest access that may join columns, and the padding that it may run over.
  /// A plane with no entry joins none.
  struct Joining {
    Index word_bytes = 1;
    Index spare_bytes = 0;
  };
  std::vector<Joining> joinings{};
};

/// The scheme's spans are not kept, but for those of its record.
Placement placement_of(const SchemeInfo& scheme, Shape shape);

}  // namespace layoutbench::detail
