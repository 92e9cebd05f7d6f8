// The family `transfer`: a layout as it is, across the bus.

#include "bench/data/launcher.hpp"
#include "bench/families/cuda/bus.hpp"
#include "bench/families/promising.hpp"

namespace layoutbench::detail {
namespace {

struct HostSide {
  const char* name;
  const Memory& (*memory)();
  /// Whether the library's copy does the work. It takes pageable memory through its ring.
  bool library;

  [[nodiscard]] bool pinned() const { return &memory() == &pinned_memory(); }
};

constexpr HostSide host_sides[] = {{"pinned", pinned_memory, true},
                                   {"pageable", pageable_memory, false},
                                   {"ring", pageable_memory, true}};

/// The data, and on the way up also the route's own upload.
Move routed_move(Direction direction, const HostSide& side, const LayoutInfo& layout,
                 const Variant& kernel) {
  Move move = bus_move(direction, {{&layout}, &side.memory()}, {{&layout}});
  move.make_mover = [&](Workspace& workspace) -> Mover {
    const auto launcher = std::make_shared<Launcher>(workspace.problem, kernel);
    // The records are placed later, and their address goes into the frame with each move.
    void* const results = results_of(workspace.with_plain_arrays({}));
    return [&, launcher, results, memcpy = plain_memcpy(workspace)](End from, End to) {
      side.library ? workspace.backend.copy(from, to, from.mapping.count) : memcpy(from, to);
      if (to.on_device) {
        launcher->write_frame(to.mapping, results);
        launcher->upload();
      }
    };
  };
  return move;
}

Reach routed_reach(Size size, const HostSide& side, const LayoutInfo& layout,
                   const Variant& kernel) {
  if (!size.compared()) {
    return reach_if(kernel.on_main_route() && is_main_layout(layout.name), Reach::quick);
  }
  return reach_if(kernel.on_main_route() || side.pinned(), Reach::quick, Reach::full);
}

void add_side(Group& group, const DeviceInfo& device, const Payload& payload, Size size,
              const HostSide& side, Direction direction) {
  const auto add = [&](Key::Parts parts, Reach reach, const Move& move, std::string obstacle = "") {
    parts.insert(parts.end(), {{"direction", name_of(direction)}, {"host", side.name}});
    group.cells.push_back({cell_key(group, std::move(parts)),
                           reach_if(!payload.subject.brief(), reach),
                           move_trial(payload.workspace, move), std::move(obstacle)});
  };
  const auto unrouted = [&](const LayoutInfo& layout, bool library) {
    Move move = bus_move(direction, {{&layout}, &side.memory()}, {{&layout}});
    move.make_mover = library ? nullptr : plain_memcpy;
    return move;
  };
  // Each kind of memory has one bare copy, which the ring shares with `pageable`.
  if (side.pinned() || !side.library) {
    const LayoutInfo& aos = payload.type().layout("aos");
    add({{"method", "memcpy"}}, bus_reach(payload, aos, side.pinned()), unrouted(aos, false));
  }
  for (const LayoutInfo& layout : payload.type().layouts) {
    if (payload.subject.variants.empty()) {
      add({{"layout", layout.name}}, bus_reach(payload, layout, side.pinned()),
          unrouted(layout, side.library));
    }
    for (const Variant* kernel : kernels_in(payload.subject, layout, device, "tuned")) {
      add({{"layout", layout.name}, {"route", kernel->route}},
          routed_reach(size, side, layout, *kernel), routed_move(direction, side, layout, *kernel),
          kernel->obstacle);
    }
  }
}

}  // namespace

void add_transfer_group(Catalogue& catalogue, const Payload& payload, Size size) {
  Group group = bus_group({"transfer", payload.subject.name, payload.parts}, payload.bytes);
  for (const HostSide& side : host_sides) {
    for (const Direction direction : directions) {
      add_side(group, catalogue.device(), payload, size, side, direction);
    }
  }
  catalogue.add(std::move(group));
}

}  // namespace layoutbench::detail
