#pragma once

#include <functional>
#include <layoutbench/layouts/detail/address/mapping.hpp>

#include "bench/describe/registry.hpp"
#include "bench/traffic/trace.hpp"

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

/// A `View` tells the compiler that every group starts on 16 bytes, unless it is a plain array of
/// the struct. The scalar path of a body goes by each group's own alignment.
Placement seen_through_view(Placement placement);

/// Lays out one collection of the record type at that position.
using PlaceRecords = std::function<Placement(Index type, const RecordType& record, Shape shape)>;

/// The placement of each collection that has inputs, at the sizes in the trace.
std::vector<Placement> placements_of(const Scenario& scenario, const Trace& trace,
                                     const PlaceRecords& place);

}  // namespace layoutbench::detail
