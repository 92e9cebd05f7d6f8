// The family `convert` across the bus: from structs on the host to every layout, and back.

#include "bench/families/cuda/bus.hpp"

namespace layoutbench::detail {

void add_bus_convert_group(Catalogue& catalogue, const Payload& payload) {
  const std::string& workload = payload.subject.name;
  const LayoutInfo& aos = payload.type().layout("aos");
  Group group =
      bus_group(Key{"convert", workload, {{"host_aos", ""}}}.with(payload.parts), payload.bytes);
  for (const bool pinned : {true, false}) {
    for (const Direction direction : directions) {
      const auto add = [&](const LayoutInfo& layout, bool library) {
        Move move = bus_move(direction, {{&aos}, pinned ? &pinned_memory() : &pageable_memory()},
                             {{&layout}});
        move.make_mover = library ? nullptr : plain_memcpy;
        const bool up = direction == Direction::to_device;
        const Key key{"convert",
                      workload,
                      {{"from", up ? "host_aos" : layout.name},
                       {"to", up ? layout.name : "host_aos"},
                       {"method", library ? "library" : "memcpy"},
                       {"host", pinned ? "pinned" : "pageable"}}};
        group.cells.push_back({key.with(payload.parts), bus_reach(payload, layout, pinned),
                               move_trial(payload.workspace, move)});
      };
      add(aos, /*library=*/false);
      for (const LayoutInfo& layout : payload.type().layouts) {
        add(layout, /*library=*/true);
      }
    }
  }
  catalogue.add(std::move(group));
}

}  // namespace layoutbench::detail
