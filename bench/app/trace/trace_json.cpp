#include "bench/app/trace/trace_json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "bench/backend/parallel.hpp"
#include "bench/traffic/replay.hpp"

namespace layoutbench::detail {
namespace {

constexpr const char* operation_names[operations] = {"load", "store", "atomic"};

/// A column counts as gathered if more of its requests than this are.
constexpr double least_gathered_share = 0.25;

Json counts_json(const Counts& counts) {
  Json json;
  for (Index op = 0; op < operations; ++op) {
    json[operation_names[op] + std::string("_requests")] = std::llround(counts.requests[op]);
    json[operation_names[op] + std::string("_sectors")] = std::llround(counts.sectors[op]);
  }
  const std::pair<const char*, double> fields[] = {{"l1_lines", counts.lines},
                                                   {"l2_bytes", counts.l2_bytes},
                                                   {"dram_bytes", counts.dram_bytes},
                                                   {"atomics", counts.atomics},
                                                   {"atomics_same_address", counts.same_address},
                                                   {"atomics_same_sector", counts.same_sector},
                                                   {"l1_ns", 1e9 * counts.l1_seconds},
                                                   {"l2_ns", 1e9 * counts.l2_seconds},
                                                   {"dram_ns", 1e9 * counts.dram_seconds},
                                                   {"cost_ns", 1e9 * counts.cost_seconds}};
  for (const auto& [name, value] : fields) {
    json[name] = std::llround(value);
  }
  return json;
}

void add_bytes(Json& json, std::span<const double, operations> bytes) {
  for (Index op = 0; op < operations; ++op) {
    json[operation_names[op] + std::string("_bytes")] = std::llround(bytes[op]);
  }
}

/// The launches of one name.
struct KernelSums {
  std::string name;
  double launches = 0;
  std::map<std::pair<Index, Index>, ColumnUse> columns{};
  std::map<std::string, Counts> layouts{};

  void add(const ColumnUse& use) {
    ColumnUse& sum = columns[{use.collection, use.column}];
    for (Index op = 0; op < operations; ++op) {
      sum.bytes[op] += use.bytes[op];
    }
    sum.used_bytes += use.used_bytes;
    sum.gathered_share = std::max(sum.gathered_share, use.gathered_share);
  }
};

Json kernel_json(const KernelSums& kernel, Index collections) {
  double used_bytes = 0;
  Json columns = Json::array();
  for (const auto& [key, use] : kernel.columns) {
    used_bytes += use.used_bytes;
    if (key.first < collections) {
      Json column{{"collection", key.first}, {"column", key.second}};
      add_bytes(column, use.bytes);
      column["used_bytes"] = std::llround(use.used_bytes);
      column["pattern"] = use.gathered_share > least_gathered_share ? "gathered" : "streamed";
      columns.push_back(std::move(column));
    }
  }
  Json json{{"name", kernel.name},
            {"launches", std::llround(kernel.launches)},
            {"used_bytes", std::llround(used_bytes)},
            {"columns", std::move(columns)},
            {"layouts", Json::object()}};
  for (const auto& [layout, counts] : kernel.layouts) {
    json["layouts"][layout] = counts_json(counts);
  }
  return json;
}

/// The bytes that a kernel's lanes ask of each collection in `aos`.
Json on_structs_json(const Trace& trace, const std::string& kernel) {
  std::map<Index, std::array<double, operations>> sums;
  for (const TracedLaunch& launch : trace.on_structs) {
    for (const ColumnTotal& total : launch.totals) {
      if (launch.kernel == kernel && total.bytes > 0) {
        sums[total.collection][static_cast<Index>(total.operation)] += launch.repeats * total.bytes;
      }
    }
  }
  Json all = Json::array();
  for (const auto& [collection, bytes] : sums) {
    add_bytes(all.emplace_back(Json{{"collection", collection}}), bytes);
  }
  return all;
}

Json compiled_json(const StepResources& resources, const std::string& kernel) {
  Json all = Json::object();
  for (const auto& [layout, kernels] : resources) {
    if (const auto found = kernels.find(kernel); found != kernels.end()) {
      const Resources& used = found->second;
      all[layout] = {{"registers", used.registers},
                     {"local_bytes", used.local_bytes},
                     {"occupancy", used.occupancy}};
    }
  }
  return all;
}

struct LayoutCounts {
  std::string name;
  Assignment by_type;
  /// For each launch.
  std::vector<Counts> counts{};
};

/// Of the candidates that have one of these names in their rows.
std::vector<LayoutCounts> replay_layouts(Replay& replay, const Trace& trace,
                                         const Scenario& scenario, std::set<std::string> names) {
  std::vector<LayoutCounts> all;
  for (const Variant& variant : scenario.subject->variants) {
    const std::string name = scenario.subject->name_of(variant.layouts);
    if (variant.role == Variant::Role::candidate && names.erase(name) > 0) {
      all.push_back({name, variant.layouts});
    }
  }
  std::ranges::sort(all, {}, &LayoutCounts::name);
  for_slices(all.size(), 1, [&](Index k, Index) {
    const auto place = [&](Index type, const RecordType& record, Shape shape) {
      return placement_of(record.layouts[all[k].by_type[type]].scheme, shape);
    };
    all[k].counts = replay.counts(placements_of(scenario, trace, place));
  });
  return all;
}

}  // namespace

Json trace_json(const Trace& trace, const Scenario& scenario, const std::set<std::string>& layouts,
                const StepResources& resources) {
  const Subject& subject = *scenario.subject;
  Replay replay(trace);
  std::vector<KernelSums> kernels;
  std::vector<Index> kernel_of;
  for (Index l = 0; l < trace.launches.size(); ++l) {
    const TracedLaunch& launch = trace.launches[l];
    kernel_of.push_back(std::ranges::find(kernels, launch.kernel, &KernelSums::name) -
                        kernels.begin());
    if (kernel_of[l] == kernels.size()) {
      kernels.push_back({launch.kernel});
    }
    kernels[kernel_of[l]].launches += launch.repeats;
    for (const ColumnUse& use : replay.uses(l)) {
      kernels[kernel_of[l]].add(use);
    }
  }
  Json json{{"used_bytes", 0}, {"kernels", Json::array()}, {"layouts", Json::object()}};
  for (const auto& [name, by_type, counts] : replay_layouts(replay, trace, scenario, layouts)) {
    Counts sum;
    for (Index l = 0; l < counts.size(); ++l) {
      kernels[kernel_of[l]].layouts[name].add(counts[l]);
      sum.add(counts[l]);
    }
    json["layouts"][name] = counts_json(sum);
  }
  Index used_bytes = 0;
  for (const KernelSums& kernel : kernels) {
    Json entry = kernel_json(kernel, subject.input_collections().size());
    if (subject.uses_views) {
      entry["on_structs"] = on_structs_json(trace, kernel.name);
      entry["compiled"] = compiled_json(resources, kernel.name);
    }
    used_bytes += entry["used_bytes"].get<Index>();
    json["kernels"].push_back(std::move(entry));
  }
  json["used_bytes"] = used_bytes;
  return json;
}

}  // namespace layoutbench::detail
