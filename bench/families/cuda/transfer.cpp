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

  [[nodiscard]] bool pinned() const { return &memory() == &pinned_memory(); }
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
  if (!size.compared()) {
    return reach_if(is_main_route(kernel) && is_main_layout(layout.name), Reach::quick);
  }
  return reach_if(is_main_route(kernel) || side.pinned(), Reach::quick, Reach::full);
}

/// One cell of a layout on one side and in one direction.
struct TransferCell {
  Key::Parts parts;
  Reach reach;
  Move move;
  std::string obstacle{};
};

using LayoutCells =
    std::function<std::vector<TransferCell>(const char*, const HostSide&, const LayoutInfo&)>;

void add_group(Catalogue& catalogue, const Cargo& cargo, BusReach bare_reach,
               const LayoutCells& cells_of) {
  const LayoutInfo& aos = find_layout(cargo.info, "aos");
  Group group = bus_group({"transfer", cargo.info.name, cargo.parts}, cargo.bytes);
  for (const HostSide& side : host_sides) {
    for (const char* direction : directions) {
      const auto add = [&](TransferCell cell) {
        cell.parts.insert(cell.parts.end(), {{"direction", direction}, {"host", side.name}});
        group.cells.push_back({cell_key(group, std::move(cell.parts)),
                               reach_if(!cargo.info.brief, cell.reach),
                               move_trial(cargo.arena, cell.move), std::move(cell.obstacle)});
      };
      if (std::string_view(side.name) != "ring") {
        Move bare = bus_move(direction, {{&aos}, &side.memory()}, {{&aos}});
        bare.make_mover = plain_memcpy;
        add({{{"method", "memcpy"}}, bare_reach(aos, side.pinned()), bare});
      }
      for (const LayoutInfo& layout : cargo.info.layouts) {
        std::ranges::for_each(cells_of(direction, side, layout), add);
      }
    }
  }
  catalogue.add(std::move(group));
}

}  // namespace

void add_transfer_group(Catalogue& catalogue, const Variant& variant, Size size) {
  const auto by_route = [&](const char* direction, const HostSide& side, const LayoutInfo& layout) {
    std::vector<TransferCell> cells;
    for (const KernelInfo* kernel : kernels_for(layout, catalogue.device(), "tuned")) {
      cells.push_back({{{"layout", layout.name}, {"route", kernel->route.name}},
                       reach_of(size, side, layout, *kernel),
                       routed_move(direction, side, layout, *kernel),
                       obstacle_of(layout, *kernel)});
    }
    return cells;
  };
  add_group(
      catalogue, workload_cargo(catalogue, variant, size.count),
      [](const LayoutInfo&, bool) { return Reach::quick; }, by_route);
}

void add_collection_transfer_group(Catalogue& catalogue, const Cargo& cargo, BusReach reach) {
  const auto plain = [&](const char* direction, const HostSide& side, const LayoutInfo& layout) {
    Move move = bus_move(direction, {{&layout}, &side.memory()}, {{&layout}});
    move.make_mover = side.library ? nullptr : plain_memcpy;
    return std::vector<TransferCell>{
        {{{"layout", layout.name}}, reach(layout, side.pinned()), move}};
  };
  add_group(catalogue, cargo, reach, plain);
}

}  // namespace layoutbench::detail
