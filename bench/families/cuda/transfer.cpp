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

Reach reach_of(Size size, const HostSide& side, const LayoutInfo& layout, const Variant& kernel) {
  if (!size.compared()) {
    return reach_if(kernel.on_main_route() && is_main_layout(layout.name), Reach::quick);
  }
  return reach_if(kernel.on_main_route() || side.pinned(), Reach::quick, Reach::full);
}

/// One cell of a layout on one side and in one direction.
struct TransferCell {
  Key::Parts parts;
  Reach reach;
  Move move;
  std::string obstacle{};
};

using LayoutCells =
    std::function<std::vector<TransferCell>(Direction, const HostSide&, const LayoutInfo&)>;

void add_group(Catalogue& catalogue, const Payload& payload, BusReach bare_reach,
               const LayoutCells& cells_of) {
  const LayoutInfo& aos = payload.type().layout("aos");
  Group group = bus_group({"transfer", payload.subject.name, payload.parts}, payload.bytes);
  for (const HostSide& side : host_sides) {
    for (const Direction direction : directions) {
      const auto add = [&](TransferCell cell) {
        cell.parts.insert(cell.parts.end(),
                          {{"direction", name_of(direction)}, {"host", side.name}});
        group.cells.push_back({cell_key(group, std::move(cell.parts)),
                               reach_if(!payload.subject.brief(), cell.reach),
                               move_trial(payload.workspace, cell.move), std::move(cell.obstacle)});
      };
      // Each kind of memory has one bare copy, which the ring shares with `pageable`.
      if (side.pinned() || !side.library) {
        Move bare = bus_move(direction, {{&aos}, &side.memory()}, {{&aos}});
        bare.make_mover = plain_memcpy;
        add({{{"method", "memcpy"}}, bare_reach(aos, side.pinned()), bare});
      }
      for (const LayoutInfo& layout : payload.type().layouts) {
        std::ranges::for_each(cells_of(direction, side, layout), add);
      }
    }
  }
  catalogue.add(std::move(group));
}

}  // namespace

void add_transfer_group(Catalogue& catalogue, const Scenario& scenario, Size size) {
  const auto by_route = [&](Direction direction, const HostSide& side, const LayoutInfo& layout) {
    std::vector<TransferCell> cells;
    for (const Variant* kernel :
         kernels_in(*scenario.subject, layout, catalogue.device(), "tuned")) {
      cells.push_back({{{"layout", layout.name}, {"route", kernel->route}},
                       reach_of(size, side, layout, *kernel),
                       routed_move(direction, side, layout, *kernel),
                       kernel->obstacle});
    }
    return cells;
  };
  add_group(
      catalogue, generated_payload(catalogue, scenario, size.count),
      [](const LayoutInfo&, bool) { return Reach::quick; }, by_route);
}

void add_collection_transfer_group(Catalogue& catalogue, const Payload& payload, BusReach reach) {
  const auto plain = [&](Direction direction, const HostSide& side, const LayoutInfo& layout) {
    Move move = bus_move(direction, {{&layout}, &side.memory()}, {{&layout}});
    move.make_mover = side.library ? nullptr : plain_memcpy;
    return std::vector<TransferCell>{
        {{{"layout", layout.name}}, reach(layout, side.pinned()), move}};
  };
  add_group(catalogue, payload, reach, plain);
}

}  // namespace layoutbench::detail
