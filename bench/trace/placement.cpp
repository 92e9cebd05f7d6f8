#include "bench/trace/placement.hpp"

#include <algorithm>
#include <layoutbench/bench/model/program_info.hpp>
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

std::vector<Placement> placements_of(const Variant& variant, const Trace& trace,
                                     const PlaceRecords& place) {
  const ProgramInfo* const program = variant.info->program.get();
  if (program == nullptr) {
    return {place(0, *variant.info, variant.shape(trace.collections.at(0).count))};
  }
  std::vector<Placement> placements;
  for (Index c = 0; c < program->collections.size(); ++c) {
    const Index count = trace.collections.at(c).count;
    const std::optional<Index> type = program->collections[c].record;
    placements.push_back(type ? seen_through_view(place(*type, program->records[*type], count))
                              : Placement{program->map(c, {}, count)});
  }
  return placements;
}

}  // namespace layoutbench::detail
