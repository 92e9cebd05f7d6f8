// The family `convert` on the device: from `aos` to every other layout and back.

#include "bench/families/families.hpp"

namespace layoutbench::detail {
namespace {

Move naive_move(Move move, NaiveCopy copy) {
  move.make_mover = [copy](Arena& arena) -> Mover {
    return [copy, stream = arena.backend.stream()](End from, End to) {
      copy(from.mapping, to.mapping, stream);
    };
  };
  return move;
}

}  // namespace

void add_convert_groups(Catalogue& catalogue, const Variant& variant, Reach reach) {
  const WorkloadInfo& info = *variant.info;
  const LayoutInfo& aos = find_layout(info, "aos");
  for (const Size size : catalogue.sizes(variant, catalogue.large_bytes())) {
    Group group{.key = {"convert", info.name, {count_part(size.count)}},
                .effort = device_effort(catalogue, size.count * info.record.bytes)};
    const SharedArena arena = share_arena(variant, size.count, catalogue.plan().seed);
    const auto add = [&](const char* method, const Move& move) {
      group.cells.push_back(
          {conversion_key(group, move, method), Reach::quick, move_trial(arena, move)});
    };
    add("memcpy", {{{&aos}}, {{&aos, 1}}});
    for (const LayoutInfo& layout : info.layouts) {
      if (&layout == &aos) {
        continue;
      }
      const Move there{{{&aos}}, {{&layout}}};
      const Move back{there.to, there.from};
      add("library", there);
      add("library", back);
      if (layout.naive_from_aos != nullptr && catalogue.device().kind.gpu) {
        add("naive", naive_move(there, layout.naive_from_aos));
        add("naive", naive_move(back, layout.naive_to_aos));
      }
    }
    if (catalogue.device().kind.gpu) {
      add_conversion_baselines(group, arena, variant);
    }
    for (Cell& cell : group.cells) {
      cell.reach = std::min(cell.reach, reach_if(size.compared(), reach));
    }
    catalogue.add(std::move(group));
  }
}

}  // namespace layoutbench::detail
