#include "bench/search/rank.hpp"

#include <algorithm>
#include <chrono>
#include <deque>
#include <fstream>
#include <layoutbench/layouts/detail/address/naming.hpp>
#include <nlohmann/json.hpp>

#include "bench/describe/registry.hpp"
#include "bench/model/errors.hpp"
#include "bench/search/proposal.hpp"
#include "bench/traffic/placement.hpp"
#include "bench/traffic/replay.hpp"

namespace layoutbench::detail {
namespace {

using RankJson = nlohmann::ordered_json;

const Scenario& scenario_to_rank(const RankJson& request) {
  const std::string name = request.at("workload");
  const std::string record_type = request.at("record_type");
  for (const Scenario& scenario : all_scenarios()) {
    if (scenario.subject->name == name && scenario.subject->records[0]->spelling == record_type) {
      return scenario;
    }
  }
  throw UsageError("--rank: this program has no workload '" + name + "' on " + record_type);
}

Proposal read_proposal(const RankJson& layout) {
  Proposal proposal{.tile = layout.at("tile")};
  for (const RankJson& group : layout.at("groups")) {
    proposal.groups.push_back({group.at("members").get<std::vector<Index>>(), group.at("padded")});
  }
  return proposal;
}

/// The proposal that a listed layout stands for. A padded one stands for none, since `aos_aligned`
/// pads further than `Padded` does.
std::optional<Proposal> listed_proposal(const LayoutInfo& layout) {
  return std::ranges::any_of(layout.scheme.groups, &ColumnGroup::padded)
             ? std::nullopt
             : proposal_from(layout.scheme);
}

RankJson layout_json(const std::string& name, const std::string& type,
                     const std::optional<Proposal>& proposal) {
  RankJson layout{{"name", name}, {"type", type}};
  if (proposal) {
    layout["tile"] = proposal->tile;
    layout["groups"] = RankJson::array();
    for (const ProposedGroup& group : proposal->groups) {
      layout["groups"].push_back({{"members", group.members}, {"padded", group.padded}});
    }
  }
  return layout;
}

/// A listed layout takes the place of a proposal that keeps the same members together.
RankJson describe_proposal(const RecordType& record, const RankJson& asked) {
  if (asked.contains("name")) {
    const LayoutInfo& listed = record.layout(asked.at("name").get<std::string>());
    return layout_json(listed.name, listed.type, listed_proposal(listed));
  }
  const Proposal proposal = simplest_form(record.record, read_proposal(asked));
  for (const LayoutInfo& listed : record.layouts) {
    if (listed_proposal(listed) == proposal) {
      return layout_json(listed.name, listed.type, proposal);
    }
  }
  std::vector<MemberInfo> members(record.member_names.size());
  for (Index m = 0; m < members.size(); ++m) {
    members[m].name = record.member_names[m].c_str();
  }
  const RunTimeScheme scheme = scheme_from(record.record, proposal);
  const Naming naming{scheme.info(), members};
  return layout_json(naming.name(), naming.spelling(record.spelling), proposal);
}

RankJson descriptions_of(const RankJson& request) {
  const Subject& subject = *scenario_to_rank(request).subject;
  const RecordType& record = *subject.records.at(request.value("record", 0));
  RankJson layouts = RankJson::array();
  for (const RankJson& asked : request.at("describe")) {
    layouts.push_back(describe_proposal(record, asked));
  }
  return layouts;
}

Placement place_proposal(const RecordType& record, const RankJson& layout, Shape shape) {
  if (layout.contains("name")) {
    return placement_of(record.layout(layout.at("name").get<std::string>()).scheme, shape);
  }
  return placement_of(scheme_from(record.record, read_proposal(layout)).info(), shape);
}

std::vector<Placement> place_candidate(const Scenario& scenario, const RankJson& layouts,
                                       const Trace& trace) {
  return placements_of(scenario, trace, [&](Index type, const RecordType& record, Shape shape) {
    return place_proposal(record, layouts.at(type), shape);
  });
}

/// A program's step, or one kernel of a mix.
struct WeightedTrace {
  explicit WeightedTrace(const RankJson& entry)
      : weight(entry.at("weight")), trace(load_trace(entry.at("file").get<std::string>())) {}

  double weight;
  Trace trace;
  Replay replay{trace};
};

RankJson costs_of(const RankJson& request) {
  const auto end = std::chrono::steady_clock::now() +
                   std::chrono::duration<double>(request.at("seconds").get<double>());
  const Scenario& scenario = scenario_to_rank(request);
  std::deque<WeightedTrace> traces;
  for (const RankJson& entry : request.at("traces")) {
    traces.emplace_back(entry);
  }
  RankJson costs = RankJson::array();
  for (const RankJson& candidate : request.at("candidates")) {
    if (std::chrono::steady_clock::now() > end) {
      break;
    }
    double seconds = 0;
    for (WeightedTrace& each : traces) {
      seconds += each.weight *
                 each.replay.total(place_candidate(scenario, candidate, each.trace)).cost_seconds;
    }
    costs.push_back(1e9 * seconds);
  }
  return costs;
}

}  // namespace

void rank_candidates(const std::filesystem::path& request, const std::filesystem::path& answer) {
  std::string text;
  try {
    const RankJson asked = RankJson::parse(std::ifstream(request));
    text = (asked.contains("describe") ? descriptions_of(asked) : costs_of(asked)).dump();
  } catch (const RankJson::exception& error) {
    throw UsageError("--rank: '" + request.string() + "' is no request of a search (" +
                     error.what() + "); use run.sh --search");
  }
  const std::filesystem::path draft = answer.string() + ".draft";
  if (answer.empty() || !(std::ofstream(draft) << text << std::flush)) {
    throw UsageError("--rank: cannot write '" + answer.string() +
                     "'; name a file in --benchmark_out");
  }
  std::filesystem::rename(draft, answer);
}

}  // namespace layoutbench::detail
