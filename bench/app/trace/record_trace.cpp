#include "bench/app/trace/record_trace.hpp"

#include "bench/backend/time_limit.hpp"
#include "bench/data/launcher.hpp"
#include "bench/data/workspace.hpp"
#include "bench/model/bodies.hpp"
#include "bench/traffic/resolve.hpp"

namespace layoutbench::detail {
namespace {

Deadline patched_run_deadline() {
  return {std::chrono::seconds(30), "the patched kernels took more than 30 s"};
}

/// Gives launches through `on` the names that their rows have.
class Labeller final : public BodyList {
 public:
  explicit Labeller(Recorder& recorder) : recorder_(recorder) {}

  void before(const std::type_info& body) override {
    BodyList::before(body);
    recorder_.set_label(body_names(bodies)[current]);
  }
  void after() override { recorder_.set_label(""); }

 private:
  Recorder& recorder_;
};

bool is_traceable(const Variant& variant) {
  return variant.role == Variant::Role::candidate && variant.on_gpu && variant.obstacle.empty() &&
         (variant.path.empty() || variant.path == "scalar");
}

/// The first candidate that a GPU can run with all record types in this layout. The main route
/// comes first unless the parameters are too large for it.
const Variant& variant_to_trace(const Subject& subject, const std::string& layout) {
  const Variant* found = nullptr;
  for (const Variant& each : subject.variants) {
    const bool suits = is_traceable(each) && subject.name_of(each.layouts) == layout;
    if (suits && (found == nullptr || each.on_main_route())) {
      found = &each;
    }
  }
  if (found == nullptr) {
    throw Error("it has no kernel for " + layout);
  }
  return *found;
}

/// A subject's launch under the recorder, with all record types in one layout.
class RecordedLaunch {
 public:
  RecordedLaunch(Recorder& recorder, const Workspace& workspace, const std::string& layout)
      : recorder_(recorder),
        workspace_(workspace),
        subject_(workspace.problem.subject()),
        variant_(variant_to_trace(subject_, layout)),
        placed_(workspace.allocate_apart(variant_.layouts)),
        traced_(std::span(placed_.mappings).first(subject_.input_collections().size())),
        launcher_(workspace.problem, variant_) {}

  [[nodiscard]] Trace record() {
    const Backend& backend = workspace_.backend;
    Resolver resolver(traced_, [&](Index address) { return recorder_.allocation_at(address); });
    const Machine machine{recorder_.multiprocessors(), backend.calibration.pin_rate,
                          backend.info().l2_bytes, backend.calibration.fetch_bytes};
    const Deadline deadline = patched_run_deadline();
    return resolver.resolve(machine, recorder_.record(
                                         resolver.ranges(), [&] { prepare(); }, [&] { launch(); }));
  }

  /// Counts the bytes alone. Each collection must be one array, as in `aos`.
  [[nodiscard]] std::vector<TracedLaunch> count() {
    std::map<Index, Index> by_start;
    for (Index c = 0; c < traced_.size(); ++c) {
      if (traced_[c].count > 0) {
        by_start[reinterpret_cast<std::uintptr_t>(traced_[c].regions[0].base)] = c;
      }
    }
    std::vector<AddressRange> ranges;
    ranges.reserve(by_start.size());
    for (const auto& [start, collection] : by_start) {
      ranges.push_back({start, start + traced_[collection].bytes()});
    }
    const Deadline deadline = patched_run_deadline();
    std::vector<TracedLaunch> launches;
    for (const RawLaunch& raw : recorder_.count(
             ranges, [&] { prepare(); }, [&] { launch(); })) {
      TracedLaunch& counted = launches.emplace_back(TracedLaunch{kernel_name(raw), raw.repeats});
      for (Index k = 0; k < ranges.size() * operations; ++k) {
        counted.totals.push_back({by_start[ranges[k / operations].start], 0,
                                  static_cast<Operation>(k % operations),
                                  static_cast<double>(raw.totals[k])});
      }
    }
    return launches;
  }

  /// Of several functions with one name, the one with the most registers counts.
  [[nodiscard]] std::map<std::string, Resources> inspect() {
    const Deadline deadline = patched_run_deadline();
    prepare();
    std::map<std::string, Resources> kernels;
    for (const RawLaunch& raw : recorder_.inspect([&] { launch(); })) {
      Resources& most = kernels[kernel_name(raw)];
      most = raw.resources.registers > most.registers ? raw.resources : most;
    }
    return kernels;
  }

 private:
  void prepare() {
    workspace_.queue_inputs(placed_);
    launcher_.bind(placed_.mappings);
    launcher_.upload();
  }

  void launch() {
    // The library's kernels are all called alike, so one of those takes the subject's name.
    recorder_.set_label(variant_.kernel ? subject_.name : "");
    Labeller labeller(recorder_);
    launcher_.launch(&labeller);
    workspace_.backend.synchronize();
  }

  Recorder& recorder_;
  const Workspace& workspace_;
  const Subject& subject_;
  const Variant& variant_;
  Placed placed_;
  std::span<const Mapping> traced_;
  Launcher launcher_;
};

}  // namespace

StepResources inspect_steps(Recorder& recorder, Backend& backend, const Scenario& scenario,
                            Index count, Index seed, const std::set<std::string>& layouts) {
  const Workspace workspace(backend, scenario, count, seed);
  StepResources found;
  for (const Variant& variant : scenario.subject->variants) {
    const std::string layout = scenario.subject->name_of(variant.layouts);
    if (is_traceable(variant) && layouts.contains(layout) && !found.contains(layout)) {
      found[layout] = RecordedLaunch(recorder, workspace, layout).inspect();
    }
  }
  return found;
}

Trace record_trace(Recorder& recorder, Backend& backend, const Scenario& scenario, Index count,
                   Index seed) {
  const Workspace workspace(backend, scenario, count, seed);
  Trace trace = RecordedLaunch(recorder, workspace, "soa").record();
  if (scenario.subject->uses_views) {
    trace.on_structs = RecordedLaunch(recorder, workspace, "aos").count();
  }
  return trace;
}

}  // namespace layoutbench::detail
