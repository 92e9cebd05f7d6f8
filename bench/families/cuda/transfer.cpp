// The family `transfer`, and the conversions that cross the bus.

#include <fmt/core.h>

#include <layoutbench/layouts/detail/copy_regions.hpp>
#include <layoutbench/layouts/detail/cuda_memory.hpp>

#include "bench/families/cuda/bus.hpp"
#include "bench/families/launcher.hpp"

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
      side.library ? arena.backend().copy(from, to, from.mapping.count) : memcpy(from, to);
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
  if (size.swept) {
    return reach_if(is_main_route(kernel) && is_main_layout(layout), Reach::quick);
  }
  return reach_if(is_main_route(kernel) || pinned, Reach::quick, Reach::full);
}

void add_transfer_group(Catalogue& catalogue, const Variant& variant, Size size) {
  const WorkloadInfo& info = *variant.info;
  const LayoutInfo& aos = find_layout(info, "aos");
  Group group{fmt::format("transfer/{}/n:{}", info.name, size.count), info.name,
              bus_effort(size.count * info.record.bytes)};
  const SharedArena arena = share_arena(variant, size.count, catalogue.plan().seed);
  for (const HostSide& side : host_sides) {
    for (const char* direction : directions) {
      const auto add = [&](const std::string& keys, Reach reach, const Move& move,
                           std::string obstacle) {
        group.cells.push_back({fmt::format("transfer/{}/{}/direction:{}/host:{}/n:{}", info.name,
                                           keys, direction, side.name, size.count),
                               reach_if(!info.brief, reach), move_trial(arena, move),
                               std::move(obstacle)});
      };
      if (std::string_view(side.name) != "ring") {
        Move bare = bus_move(direction, {{&aos}, &side.memory()}, {{&aos}});
        bare.make_mover = plain_memcpy;
        add("method:memcpy", Reach::quick, bare, "");
      }
      for (const LayoutInfo& layout : info.layouts) {
        for (const KernelInfo* kernel : kernels_for(layout, catalogue.device(), "tuned")) {
          add(fmt::format("layout:{}/route:{}", layout.name, kernel->route.name),
              reach_of(size, side, layout, *kernel), routed_move(direction, side, layout, *kernel),
              obstacle_of(layout, *kernel));
        }
      }
    }
  }
  catalogue.add(std::move(group));
}

void add_bus_convert_group(Catalogue& catalogue, const Variant& variant, Index count) {
  const WorkloadInfo& info = *variant.info;
  const LayoutInfo& aos = find_layout(info, "aos");
  Group group{fmt::format("convert/{}/host_aos/n:{}", info.name, count), info.name,
              bus_effort(count * info.record.bytes)};
  const SharedArena arena = share_arena(variant, count, catalogue.plan().seed);
  for (const HostSide& side : std::span(host_sides, 2)) {
    for (const std::string_view direction : directions) {
      const auto add = [&](const LayoutInfo& layout, const char* method) {
        Move move = bus_move(direction, {{&aos}, &side.memory()}, {{&layout}});
        move.make_mover = std::string_view(method) == "memcpy" ? plain_memcpy : nullptr;
        const bool up = direction == "h2d";
        group.cells.push_back({fmt::format("convert/{}/from:{}/to:{}/method:{}/host:{}/n:{}",
                                           info.name, up ? "host_aos" : layout.name,
                                           up ? layout.name : "host_aos", method, side.name, count),
                               reach_if(!info.brief, Reach::quick), move_trial(arena, move)});
      };
      add(aos, "memcpy");
      for (const LayoutInfo& layout : info.layouts) {
        add(layout, "library");
      }
    }
  }
  catalogue.add(std::move(group));
}

}  // namespace

const Memory& pinned_memory() {
  static const PinnedMemory memory;
  return memory;
}

const Memory& pageable_memory() {
  static const HostMemory memory;
  return memory;
}

Move bus_move(std::string_view direction, Site host, Site device) {
  return direction == "h2d" ? Move{host, device} : Move{device, host};
}

Mover plain_memcpy(Arena& arena) {
  return [stream = arena.backend().stream()](End from, End to) {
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
    group.cells.push_back({fmt::format("ceiling/{}/bytes:{}", direction, bytes), Reach::quick,
                           move_trial(arena, move)});
  }
}

void add_bus_groups(Catalogue& catalogue, const Variant& variant) {
  for (const Size size : catalogue.sizes(variant, catalogue.transfer_bytes())) {
    if (size.count > variant.info->max_records) {
      continue;
    }
    if (variant.primary) {
      add_transfer_group(catalogue, variant, size);
    }
    if (variant.primary && !size.swept) {
      add_bus_convert_group(catalogue, variant, size.count);
    }
    if ((variant.primary || variant.info->weight) && !size.swept) {
      add_step_group(catalogue, variant, size.count);
    }
  }
}

}  // namespace layoutbench::detail
