// The family `convert` across the bus: from structs on the host to every layout, and back.

#include "bench/families/cuda/bus.hpp"

namespace layoutbench::detail {

void add_bus_convert_group(Catalogue& catalogue, const Cargo& cargo, BusReach reach) {
  const WorkloadInfo& info = cargo.info;
  const LayoutInfo& aos = find_layout(info, "aos");
  Group group =
      bus_group(Key{"convert", info.name, {{"host_aos", ""}}}.with(cargo.parts), cargo.bytes);
  for (const bool pinned : {true, false}) {
    for (const std::string_view direction : directions) {
      const auto add = [&](const LayoutInfo& layout, const char* method) {
        Move move = bus_move(direction, {{&aos}, pinned ? &pinned_memory() : &pageable_memory()},
                             {{&layout}});
        move.make_mover = std::string_view(method) == "memcpy" ? plain_memcpy : nullptr;
        const bool up = direction == "h2d";
        const Key key{"convert",
                      info.name,
                      {{"from", up ? "host_aos" : layout.name},
                       {"to", up ? layout.name : "host_aos"},
                       {"method", method},
                       {"host", pinned ? "pinned" : "pageable"}}};
        group.cells.push_back(
            {key.with(cargo.parts), reach(layout, pinned), move_trial(cargo.arena, move)});
      };
      add(aos, "memcpy");
      for (const LayoutInfo& layout : info.layouts) {
        add(layout, "library");
      }
    }
  }
  catalogue.add(std::move(group));
}

}  // namespace layoutbench::detail
