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

Cargo workload_cargo(const Catalogue& catalogue, const Variant& variant, Index count) {
  return {*variant.info,
          {count_part(count)},
          count * variant.info->record.bytes,
          share_arena(variant, count, catalogue.plan().seed)};
}

Group convert_group(const Catalogue& catalogue, const Cargo& cargo, Reach reach) {
  const LayoutInfo& aos = find_layout(cargo.info, "aos");
  Group group{.key = {"convert", cargo.info.name, cargo.parts},
              .effort = device_effort(catalogue, cargo.bytes)};
  const auto add = [&](const char* method, const Move& move) {
    group.cells.push_back(
        {conversion_key(group, move, method), Reach::quick, move_trial(cargo.arena, move)});
  };
  add("memcpy", {{{&aos}}, {{&aos, 1}}});
  for (const LayoutInfo& layout : cargo.info.layouts) {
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
    add_conversion_baselines(group, cargo);
  }
  for (Cell& cell : group.cells) {
    cell.reach = std::min(cell.reach, reach);
  }
  return group;
}

void add_convert_groups(Catalogue& catalogue, const Variant& variant, Reach reach) {
  for (const Size size : catalogue.sizes(variant, catalogue.large_bytes())) {
    catalogue.add(convert_group(catalogue, workload_cargo(catalogue, variant, size.count),
                                reach_if(size.compared(), reach)));
  }
}

}  // namespace layoutbench::detail
