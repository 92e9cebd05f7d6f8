// The family `program`: a user's whole step, in layouts for each record type and by every route.

#include "bench/families/cross.hpp"
#include "bench/families/descent.hpp"
#include "bench/families/families.hpp"
#include "bench/measure/program_trial.hpp"
#include "bench/model/bodies.hpp"
#include "bench/model/errors.hpp"

namespace layoutbench::detail {
namespace {

/// The length of each collection, once `fill` has run.
using Lengths = std::shared_ptr<std::vector<Index>>;

Reach reach_of(const Variant& variant, Size size, const StepCode& code, Cache cache) {
  const ProgramInfo& program = *variant.info->program;
  const bool main_layout = is_main_layout(program.name_of(code.layouts));
  const bool on_main_route = code.route == std::string_view(main_route);
  const bool shown = on_main_route && (main_layout || program.records.size() == 1);
  if (!size.compared()) {
    return reach_if(shown && variant.primary, Reach::quick);
  }
  return reach_if(shown || (main_layout && cache == Cache::cold), Reach::quick);
}

std::vector<Cell> body_cells(const SharedProgram& rig, const Descent& descent, Backend& backend,
                             std::span<const Pilot> pilots) {
  std::vector<Cell> cells;
  for (const Pilot& pilot : pilots) {
    if (const StepCode* const code = descent.code_of(pilot.key)) {
      Index body = 0;
      for (const std::string& name : body_names(rig.get(backend)->verifier.bodies())) {
        cells.push_back(
            {.key = pilot.key.with({{"kernel", name}}), .make = body_trial(rig, *code, body++)});
      }
    }
  }
  return cells;
}

Group program_group(const Catalogue& catalogue, const Variant& variant, Size size,
                    const Lengths& lengths) {
  const WorkloadInfo& info = *variant.info;
  const ProgramInfo& program = *info.program;
  const bool gpu = catalogue.device().kind.gpu;
  const SharedProgram rig([=, seed = catalogue.plan().seed](Backend& backend) {
    auto made = std::make_shared<ProgramRig>(backend, variant, size.count, seed);
    *lengths = made->data.lengths();
    return made;
  });
  const auto descent = std::make_shared<Descent>();
  Group group{.key = Key{"program", info.name, variant.choices}.with({count_part(size.count)}),
              // With its restore, a step goes over its data several times.
              .effort = device_effort(catalogue, 8 * size.count * info.record.bytes),
              .sharpened = catalogue.device().kind.steady,
              .calls_up = [descent](const Key& cell,
                                    auto pilots) { return descent->is_next(cell, pilots); },
              .between_rounds = [rig](Backend& backend) { rig.get(backend)->move(); },
              .variant = variant,
              .count = size.count};
  if (size.compared()) {
    group.follow_up = [=](Backend& backend, std::span<const Pilot> pilots) {
      return body_cells(rig, *descent, backend, pilots);
    };
  }
  const auto key = [&](const StepCode& code, Cache cache) {
    return cell_key(group, {{"layout", program.name_of(code.layouts)},
                            {"route", code.route},
                            {"cache", cache == Cache::cold ? "cold" : "warm"}});
  };
  const std::string wrong_size = size_obstacle(info, size.count);
  for (const Cache cache : {Cache::cold, Cache::warm}) {
    for (const StepCode& code : program.steps) {
      if (code.on_gpu != gpu) {
        continue;
      }
      const MakeTrial make = program_trial(rig, code, cache);
      group.cells.push_back({.key = key(code, cache),
                             .reach = reach_of(variant, size, code, cache),
                             .make = make,
                             .obstacle = wrong_size,
                             .make_control = make,
                             .stands_by = size.compared() && cache == Cache::cold});
      if (cache == Cache::cold) {
        descent->add(group.cells.back().key, code);
      }
    }
  }
  if (group.cells.empty()) {
    group.cells.push_back(
        {.key = key(program.steps[0], Cache::cold),
         .reach = reach_if(size.compared(), Reach::quick),
         .obstacle = gpu ? "the program was not compiled by nvcc"
                     : program.takes_on
                         ? "it was built for the GPU alone; run it with --backend=host"
                         : "the step takes a Stream, and the host backend has no GPU"});
  }
  for (const StepCode& twin : program.twins) {
    if (twin.on_gpu == gpu) {
      group.cells.push_back({.key = key(twin, Cache::cold).with({{"twin", "1"}}),
                             .reach = reach_if(size.compared(), Reach::quick),
                             .make = program_trial(rig, twin, Cache::cold),
                             .obstacle = wrong_size});
    }
  }
  return group;
}

/// A copy takes as long whatever it moves, so it gets generated records, as many as `fill` made.
Cargo collection_cargo(const Catalogue& catalogue, const Variant& variant, Index count,
                       Index collection, const Lengths& lengths) {
  const ProgramInfo& program = *variant.info->program;
  const WorkloadInfo& record = program.records[program.collections[collection].record.value_or(0)];
  const SharedArena arena([=, &record, seed = catalogue.plan().seed](Backend& backend) {
    if (lengths->empty()) {
      *lengths = ProgramData(backend, variant, count, seed).lengths();
    }
    if ((*lengths)[collection] == 0) {
      throw Skip("the collection is empty");
    }
    return std::make_shared<Arena>(backend, Variant{&record}, (*lengths)[collection], seed);
  });
  const Key shared = Key{.family = "", .parts = {{"collection", std::to_string(collection + 1)}}}
                         .with(variant.choices)
                         .with({count_part(count)});
  return {record, shared.parts, count * record.record.bytes, arena};
}

}  // namespace

void add_program_groups(Catalogue& catalogue, const Variant& variant) {
  const ProgramInfo& program = *variant.info->program;
  const bool gpu = catalogue.device().kind.gpu;
  const bool runs = std::ranges::find(program.steps, gpu, &StepCode::on_gpu) != program.steps.end();
  for (const Size size : catalogue.sizes(variant, catalogue.large_bytes())) {
    const Lengths lengths = std::make_shared<std::vector<Index>>();
    catalogue.add(program_group(catalogue, variant, size, lengths));
    if (!runs || size.count > variant.info->max_records) {
      continue;
    }
    for (Index c = 0; c < program.collections.size(); ++c) {
      if (program.collections[c].record) {
        const Cargo cargo = collection_cargo(catalogue, variant, size.count, c, lengths);
        catalogue.add(convert_group(catalogue, cargo, reach_if(size.compared(), Reach::quick)));
        if (gpu && size.compared() && variant.primary) {
          add_collection_bus_groups(catalogue, cargo);
        }
      }
    }
  }
}

}  // namespace layoutbench::detail
