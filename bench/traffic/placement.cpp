#include "bench/traffic/placement.hpp"

#include <algorithm>
#include <layoutbench/layouts/detail/address/scheme_mapping.hpp>

namespace layoutbench::detail {

Placement placement_of(const SchemeInfo& scheme, Shape shape) {
  Placement placement{map_scheme(scheme, shape)};
  for (const ColumnGroup& group : scheme.groups) {
    placement.joinings.push_back({widest_word(group.alignment), group.spare_bytes});
  }
  return placement;
}

Placement seen_through_view(Placement placement) {
  const Mapping& mapping = placement.mapping;
  const bool is_struct_array = mapping.planes.size() == 1 &&
                               mapping.planes[0].stride_bytes == mapping.record.bytes &&
                               std::ranges::equal(mapping.slots, mapping.record.columns, {},
                                                  &Slot::offset_bytes, &Column::offset_bytes);
  if (!is_struct_array && mapping.rows() == 1) {
    for (Placement::Joining& joining : placement.joinings) {
      joining.word_bytes = vector_bytes;
    }
  }
  return placement;
}

std::vector<Placement> placements_of(const Scenario& scenario, const Trace& trace,
                                     const PlaceRecords& place) {
  const Subject& subject = *scenario.subject;
  std::vector<Placement> placements;
  for (const Collection& collection : subject.input_collections()) {
    const Index count = trace.collections.at(collection.position).count;
    const RecordInfo& element = collection.element();
    if (!collection.record) {
      placements.push_back({struct_mapping(element, count, element.bytes)});
      continue;
    }
    const Shape shape = collection.inputs == InputKind::generated ? scenario.shape(count) : count;
    const Placement placement = place(*collection.record, *collection.type, shape);
    placements.push_back(subject.uses_views ? seen_through_view(placement) : placement);
  }
  return placements;
}

}  // namespace layoutbench::detail
