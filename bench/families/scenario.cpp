// All groups of one scenario: its launches, and the conversions and transfers of its records.

#include "bench/families/families.hpp"
#include "bench/model/errors.hpp"

namespace layoutbench::detail {
namespace {

/// The length of each collection. It is empty until `fill` has run at that size.
using Lengths = std::shared_ptr<std::vector<Index>>;

void note_lengths(const Problem& problem, std::vector<Index>& lengths) {
  lengths.clear();
  for (const Collection& collection : problem.collections()) {
    lengths.push_back(problem.inputs(collection.position).count());
  }
}

/// A copy takes as long whatever it moves, so it gets generated records, as many as `fill` made.
Payload filled_payload(const Catalogue& catalogue, const Scenario& scenario, Index count,
                       const Collection& collection, const Lengths& lengths) {
  const Scenario records = scenario_of(records_alone(scenario.subject->name, collection.type));
  const Index position = collection.position;
  const SharedWorkspace workspace([=, seed = catalogue.plan().seed](Backend& backend) {
    if (lengths->empty()) {
      note_lengths(Problem(backend, scenario, count, seed), *lengths);
    }
    if ((*lengths)[position] == 0) {
      throw Skip("the collection is empty");
    }
    return std::make_shared<Workspace>(backend, records, (*lengths)[position], seed);
  });
  const Key shared = Key{.family = "", .parts = {{"collection", std::to_string(position + 1)}}}
                         .with(scenario.choices)
                         .with({count_part(count)});
  return {*records.subject, shared.parts, count * collection.element().bytes, workspace, true};
}

void add_filled_copies(Catalogue& catalogue, const Scenario& scenario, Size size,
                       const Lengths& lengths) {
  const Subject& subject = *scenario.subject;
  const bool gpu = catalogue.device().kind.gpu;
  if (!subject.has_code(gpu) || size.count > subject.max_records) {
    return;
  }
  for (const Collection& collection : subject.collections) {
    if (collection.inputs == InputKind::filled && collection.record) {
      const Payload payload = filled_payload(catalogue, scenario, size.count, collection, lengths);
      catalogue.add(convert_group(catalogue, payload, reach_if(size.compared(), Reach::quick)));
      if (gpu && size.compared() && scenario.primary) {
        add_bus_copies(catalogue, payload, size);
      }
    }
  }
}

}  // namespace

void add_scenario_groups(Catalogue& catalogue, const Scenario& scenario) {
  for (const Size size : launch_sizes(catalogue, scenario)) {
    const Lengths lengths = std::make_shared<std::vector<Index>>();
    const SharedWorkspace workspace([=, seed = catalogue.plan().seed](Backend& backend) {
      auto made = std::make_shared<Workspace>(backend, scenario, size.count, seed);
      note_lengths(made->problem, *lengths);
      return made;
    });
    catalogue.add(variant_group(catalogue, scenario, size, workspace));
    add_filled_copies(catalogue, scenario, size, lengths);
  }
  // Generated records can have any length, so their copies have sizes of their own.
  if (scenario.subject->collections[0].inputs != InputKind::generated) {
    return;
  }
  if (scenario.primary) {
    add_convert_groups(catalogue, scenario, reach_if(!scenario.subject->brief(), Reach::quick));
  }
  if (catalogue.device().kind.gpu) {
    add_bus_groups(catalogue, scenario);
  }
}

}  // namespace layoutbench::detail
