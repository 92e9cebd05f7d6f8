#include "bench/families/cuda/bus.hpp"

#include <layoutbench/layouts/detail/copy/copy_regions.hpp>
#include <layoutbench/layouts/detail/memory/cuda_memory.hpp>

#include "bench/families/promising.hpp"

namespace layoutbench::detail {

const Memory& pinned_memory() {
  static const PinnedMemory memory;
  return memory;
}

const Memory& pageable_memory() {
  static const HostMemory memory;
  return memory;
}

Group bus_group(Key key, Index bytes) {
  constexpr double rough_bytes_per_second = 2e10;
  return {.key = std::move(key),
          .effort = static_cast<double>(bytes) / rough_bytes_per_second,
          .crosses_bus = true};
}

Move bus_move(Direction direction, Site host, Site device) {
  return direction == Direction::to_device ? Move{host, device} : Move{device, host};
}

Mover plain_memcpy(Workspace& workspace) {
  return [stream = workspace.backend.stream()](End from, End to) {
    copy_regions(from.mapping, to.mapping, stream);
  };
}

void add_bus_ceilings(Catalogue& catalogue, Group& group) {
  const Index bytes = catalogue.transfer_bytes();
  const LayoutInfo& plain = layout_named(plain_words(), "aos");
  const SharedWorkspace workspace = share_workspace(plain_words(), bytes / sizeof(double), 0);
  for (const Direction direction : directions) {
    Move move = bus_move(direction, {{&plain}, &pinned_memory()}, {{&plain}});
    move.make_mover = plain_memcpy;
    group.cells.push_back({{"ceiling", name_of(direction), {bytes_part(bytes)}},
                           Reach::quick,
                           move_trial(workspace, move)});
  }
}

Reach bus_reach(const Payload& payload, const LayoutInfo& layout, bool pinned) {
  if (!payload.at_real_size) {
    return reach_if(!payload.subject.brief(), Reach::quick);
  }
  const bool main_layout = is_main_layout(layout.name);
  return reach_if(pinned && main_layout, Reach::quick,
                  reach_if(pinned || main_layout, Reach::full));
}

void add_bus_copies(Catalogue& catalogue, const Payload& payload, Size size) {
  add_transfer_group(catalogue, payload, size);
  if (size.compared()) {
    add_bus_convert_group(catalogue, payload);
  }
}

void add_bus_groups(Catalogue& catalogue, const Scenario& scenario) {
  for (const Size size : catalogue.sizes(scenario, catalogue.transfer_bytes())) {
    if (size.count > scenario.subject->max_records) {
      continue;
    }
    if (scenario.primary) {
      add_bus_copies(catalogue, generated_payload(catalogue, scenario, size.count), size);
    }
    if ((scenario.primary || scenario.subject->weight) && size.compared()) {
      add_step_group(catalogue, scenario, size.count);
    }
  }
}

}  // namespace layoutbench::detail
