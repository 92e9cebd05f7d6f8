#include "bench/app/trace/tracing.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bench/app/calibration.hpp"
#include "bench/app/context.hpp"
#include "bench/app/trace/record_trace.hpp"
#include "bench/app/trace/trace_each.hpp"
#include "bench/app/trace/trace_json.hpp"
#include "bench/families/catalogue.hpp"
#include "bench/model/errors.hpp"

namespace layoutbench::detail {
namespace {

struct Untraced {
  Key group;
  Scenario scenario;
  Index count;
  std::set<std::string> layouts;
  double longest_time;
};

/// A patched kernel takes seconds for more pairs than these make.
constexpr Index most_traced_pairwise_records = Index{1} << 15U;

/// The groups at a compared size that have a measured row, unless `soa` has failed there. The
/// slowest come last, so that a user who stops the wait for one has the others.
std::vector<Untraced> untraced_groups(ResultFile& file, const Plan& plan) {
  std::map<std::string, std::set<std::string>> layouts;
  std::map<std::string, double> times;
  std::set<std::string> failed;
  for (const std::string& text : file.rows()) {
    const Json row = Json::parse(text);
    const std::string layout = row.value("keys", Json::object()).value("layout", "");
    const Row::Outcome outcome = row_outline(row).outcome;
    if (outcome == Row::Outcome::measured) {
      layouts[row.value("group", "")].insert(layout);
      double& time = times[row.value("group", "")];
      time = std::max(time, row.value("real_time", 0.0));
    } else if (outcome == Row::Outcome::failed && layout == "soa") {
      failed.insert(row.value("group", ""));
    }
  }
  const DeviceInfo device{.kind = cuda_kind,
                          .l2_bytes = file.context().value("l2_bytes", Index{0})};
  const Catalogue catalogue(plan, device);
  std::vector<Untraced> groups;
  for (const Group& group : select_groups(plan, device)) {
    const std::string name = group.key.name();
    if (group.scenario && layouts.contains(name) && !failed.contains(name) &&
        !file.has_trace(group.key)) {
      const Scenario& scenario = *group.scenario;
      for (const Size size : catalogue.sizes(scenario, catalogue.large_bytes())) {
        if (size.compared() && size.count == group.count &&
            (!scenario.subject->pairwise() || size.count <= most_traced_pairwise_records)) {
          groups.push_back({group.key, scenario, group.count, layouts[name], times[name]});
        }
      }
    }
  }
  std::ranges::stable_sort(groups, {}, &Untraced::longest_time);
  return groups;
}

void store_trace(ResultFile& file, const Untraced& group, const Trace& trace,
                 const StepResources& resources) {
  // A result that was moved aside then never names another run's trace.
  const std::string identity = group.group.name() + file.context().value("build_id", "") +
                               file.context().value("seed", Json{}).dump();
  const std::filesystem::path folder = file.path().string() + ".traces";
  const std::filesystem::path name =
      fmt::format("{:016x}.trace", std::hash<std::string>{}(identity));
  if (!file.has_traces()) {
    std::filesystem::create_directories(folder);
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path().extension() == ".trace") {
        std::filesystem::remove(entry);
      }
    }
  }
  save_trace(trace, folder / name);
  Json json{{"group", group.group.name()},
            {"workload", group.group.workload},
            {"file", (folder.filename() / name).string()}};
  json.update(trace_json(trace, group.scenario, group.layouts, resources));
  file.add_trace(json);
  file.save();
}

/// Empty for a workload, whose rows have them, and where a step fails: its trace will say why.
StepResources resources_of(Recorder& recorder, Backend& backend, const Untraced& group,
                           Index seed) {
  if (!group.scenario.subject->uses_views) {
    return {};
  }
  // Under a name of its own, so that a restart skips no trace.
  const CrashScope crash_scope = CrashScope::group(group.group.name() + ", unpatched");
  try {
    return inspect_steps(recorder, backend, group.scenario, group.count, seed, group.layouts);
  } catch (const Error& error) {
    if (!backend.alive()) {
      restart_after(error.what());
    }
    return {};
  }
}

/// Returns why some have no trace, or nothing.
std::string trace_groups(ResultFile& file, const std::vector<Untraced>& groups,
                         const Options& options, Index seed, const std::optional<Crash>& crash) {
  Recorder& recorder = start_recorder();
  const std::unique_ptr<Backend> backend = open_backend({.name = "cuda",
                                                         .device = options.backend.device,
                                                         .bare = true,
                                                         .joins_default_stream = true});
  require_same_machine(file, backend->info());
  backend->calibration = stored_calibration(file);
  if (backend->calibration.pin_rate == 0) {
    backend->calibration.pin_rate =
        file.context().at("ceilings").value("device_copy", cuda_kind.bytes_per_second);
  }
  std::vector<StepResources> resources(groups.size());
  for (Index g = 0; g < groups.size() && !crash; ++g) {
    resources[g] = resources_of(recorder, *backend, groups[g], seed);
  }
  recorder.start_patching();
  std::vector<Key> keys;
  std::ranges::transform(groups, std::back_inserter(keys), &Untraced::group);
  return trace_each(file, *backend, keys, crash, [&](Index g) {
    const Untraced& group = groups[g];
    store_trace(file, group, record_trace(recorder, *backend, group.scenario, group.count, seed),
                resources[g]);
  });
}

}  // namespace

void add_traces(const Options& options, const char* const* argv,
                const std::optional<Crash>& crash) {
  ResultFile file(options.out);
  file.load();
  const Plan plan = resumed_plan(file, options);
  if (file.context().value("backend", "") != cuda_kind.name) {
    return;
  }
  const std::vector<Untraced> groups = untraced_groups(file, plan);
  if (groups.empty()) {
    return;
  }
  arm_restart(argv, options.out);
  std::string note;
  try {
    note = trace_groups(file, groups, options, plan.seed, crash);
  } catch (const UsageError&) {
    // The result is another program's or another GPU's, and stays as it is.
    throw;
  } catch (const std::exception& error) {
    note = error.what();
  }
  file.context().erase(trace_note);
  if (!note.empty()) {
    file.context()[trace_note] = note;
    fmt::print(stderr, "No trace: {}\n", note);
  }
  file.save();
}

}  // namespace layoutbench::detail
