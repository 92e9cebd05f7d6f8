#include "bench/families/cuda/bus.hpp"

#include <layoutbench/layouts/detail/copy/copy_regions.hpp>
#include <layoutbench/layouts/detail/memory/cuda_memory.hpp>

#include "bench/families/cross.hpp"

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
  return {.key = std::move(key), .effort = static_cast<double>(bytes) / 2e10, .crosses_bus = true};
}

Move bus_move(std::string_view direction, Site host, Site device) {
  return direction == "h2d" ? Move{host, device} : Move{device, host};
}

Mover plain_memcpy(Arena& arena) {
  return [stream = arena.backend.stream()](End from, End to) {
    copy_regions(from.mapping, to.mapping, stream);
  };
}

void add_bus_ceilings(Catalogue& catalogue, Group& group) {
  const Index bytes = catalogue.transfer_bytes();
  const LayoutInfo& plain = find_layout(*plain_words().info, "aos");
  const SharedArena arena = share_arena(plain_words(), bytes / sizeof(double), 0);
  for (const char* direction : directions) {
    Move move = bus_move(direction, {{&plain}, &pinned_memory()}, {{&plain}});
    move.make_mover = plain_memcpy;
    group.cells.push_back(
        {{"ceiling", direction, {bytes_part(bytes)}}, Reach::quick, move_trial(arena, move)});
  }
}

void add_collection_bus_groups(Catalogue& catalogue, const Cargo& cargo) {
  // A collection moves at its real size, so each cell takes far longer than a workload's.
  const auto reach = [](const LayoutInfo& layout, bool pinned) {
    const bool main_layout = is_main_layout(layout.name);
    return reach_if(pinned && main_layout, Reach::quick,
                    reach_if(pinned || main_layout, Reach::full));
  };
  add_collection_transfer_group(catalogue, cargo, reach);
  add_bus_convert_group(catalogue, cargo, reach);
}

void add_bus_groups(Catalogue& catalogue, const Variant& variant) {
  for (const Size size : catalogue.sizes(variant, catalogue.transfer_bytes())) {
    if (size.count > variant.info->max_records) {
      continue;
    }
    if (variant.primary) {
      add_transfer_group(catalogue, variant, size);
    }
    if (variant.primary && size.compared()) {
      add_bus_convert_group(
          catalogue, workload_cargo(catalogue, variant, size.count),
          [&](const LayoutInfo&, bool) { return reach_if(!variant.info->brief, Reach::quick); });
    }
    if ((variant.primary || variant.info->weight) && size.compared()) {
      add_step_group(catalogue, variant, size.count);
    }
  }
}

}  // namespace layoutbench::detail
