// The family `transfer`: a layout as it is, across the bus.

#include "bench/families/cross.hpp"
#include "bench/families/cuda/bus.hpp"
#include "bench/measure/launcher.hpp"

namespace layoutbench::detail {
namespace {

struct HostSide {
  const char* name;
  const Memory& (*memory)();
  /// Whether the library's copy does the work. It takes pageable memory through its ring.
  bool library;
};

constexpr HostSide host_sides[] = {{"pinned", pinned_memory, true},
                                   {"pageable", pageable_memory, false},
                                   {"ring", pageable_memory, true}};

/// The data, and on the way up also the route's own upload.
Move routed_move(const char* direction, const HostSide& side, const LayoutInfo& layout,
                 const KernelInfo& kernel) {
  Move move = bus_move(direction, {{&layout}, &side.memory()}, {{&layout}});
  move.make_mover = [&](Arena& arena) -> Mover {
    const auto launcher = std::make_shared<Launcher>(arena, layout, kernel);
    return [&, launcher, memcpy = plain_memcpy(arena)](End from, End to) {
      side.library ? arena.backend.copy(from, to, from.mapping.count) : memcpy(from, to);
      if (to.on_device) {
        launcher->bind(to.mapping);
        launcher->upload();
      }
    };
  };
  return move;
}

Reach reach_of(Size size, const HostSide& side, const LayoutInfo& layout,
               const KernelInfo& kernel) {
  const bool pinned = &side.memory() == &pinned_memory();
  if (!size.compared()) {
    return reach_if(is_main_route(kernel) && is_main_layout(layout.name), Reach::quick);
  }
  return reach_if(is_main_route(kernel) || pinned, Reach::quick, Reach::full);
}

}  // namespace

void add_transfer_group(Catalogue& catalogue, const Variant& variant, Size size) {
  const WorkloadInfo& info = *variant.info;
  const LayoutInfo& aos = find_layout(info, "aos");
  Group group =
      bus_group({"transfer", info.name, {count_part(size.count)}}, size.count * info.record.bytes);
  const SharedArena arena = share_arena(variant, size.count, catalogue.plan().seed);
  for (const HostSide& side : host_sides) {
    for (const char* direction : directions) {
      const auto add = [&](Key::Parts parts, Reach reach, const Move& move, std::string obstacle) {
        parts.insert(parts.end(), {{"direction", direction}, {"host", side.name}});
        group.cells.push_back({cell_key(group, std::move(parts)), reach_if(!info.brief, reach),
                               move_trial(arena, move), std::move(obstacle)});
      };
      if (std::string_view(side.name) != "ring") {
        Move bare = bus_move(direction, {{&aos}, &side.memory()}, {{&aos}});
        bare.make_mover = plain_memcpy;
        add({{"method", "memcpy"}}, Reach::quick, bare, "");
      }
      for (const LayoutInfo& layout : info.layouts) {
        for (const KernelInfo* kernel : kernels_for(layout, catalogue.device(), "tuned")) {
          add({{"layout", layout.name}, {"route", kernel->route.name}},
              reach_of(size, side, layout, *kernel), routed_move(direction, side, layout, *kernel),
              obstacle_of(layout, *kernel));
        }
      }
    }
  }
  catalogue.add(std::move(group));
}

}  // namespace layoutbench::detail
