// The family `convert` on the device: from `aos` to every other layout and back.

#include "bench/families/families.hpp"

namespace layoutbench::detail {
namespace {

Move naive_move(Move move, NaiveCopy copy) {
  move.make_mover = [copy](Workspace& workspace) -> Mover {
    return [copy, stream = workspace.backend.stream()](End from, End to) {
      copy(from.mapping, to.mapping, stream);
    };
  };
  return move;
}

}  // namespace

Payload generated_payload(const Catalogue& catalogue, const Scenario& scenario, Index count) {
  return {*scenario.subject,
          {count_part(count)},
          count * scenario.subject->record_bytes(),
          share_workspace(scenario, count, catalogue.plan().seed)};
}

Group convert_group(const Catalogue& catalogue, const Payload& payload, Reach reach) {
  const LayoutInfo& aos = payload.type().layout("aos");
  Group group{.key = {"convert", payload.subject.name, payload.parts},
              .effort = device_effort(catalogue, payload.bytes)};
  const auto add = [&](const char* method, const Move& move) {
    group.cells.push_back(
        {conversion_key(group, move, method), Reach::quick, move_trial(payload.workspace, move)});
  };
  add("memcpy", {{{&aos}}, {{&aos, 1}}});
  for (const LayoutInfo& layout : payload.type().layouts) {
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
    add_conversion_baselines(group, payload);
  }
  for (Cell& cell : group.cells) {
    cell.reach = std::min(cell.reach, reach);
  }
  return group;
}

void add_convert_groups(Catalogue& catalogue, const Scenario& scenario, Reach reach) {
  for (const Size size : catalogue.sizes(scenario, catalogue.large_bytes())) {
    catalogue.add(convert_group(catalogue, generated_payload(catalogue, scenario, size.count),
                                reach_if(size.compared(), reach)));
  }
}

}  // namespace layoutbench::detail
