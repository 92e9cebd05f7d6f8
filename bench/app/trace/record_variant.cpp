#include "bench/app/trace/record_variant.hpp"

#include <unistd.h>

#include <csignal>
#include <map>

#include "bench/data/program_data.hpp"
#include "bench/families/cross.hpp"
#include "bench/measure/launcher.hpp"
#include "bench/model/bodies.hpp"
#include "bench/trace/resolve.hpp"

namespace layoutbench::detail {
namespace {

/// Ends the process if it lives too long, since nothing else stops a kernel.
class Deadline {
 public:
  Deadline() {
    std::signal(SIGALRM, [](int) {
      constexpr char message[] = "No trace: the patched kernels took more than 30 s.\n";
      _exit(write(STDERR_FILENO, message, sizeof(message) - 1) < 0 ? 1 : 0);
    });
    alarm(30);
  }
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline() { alarm(0); }
};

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

Trace record_work(Recorder& recorder, const Backend& backend, std::span<const Mapping> collections,
                  const Work& prepare, const Work& work) {
  Resolver resolver(collections, [&](Index address) { return recorder.allocation_at(address); });
  const Machine machine{recorder.multiprocessors(), backend.calibration.pin_rate,
                        backend.info().l2_bytes, backend.calibration.fetch_bytes};
  const Deadline deadline;
  return resolver.resolve(machine, recorder.record(resolver.ranges(), prepare, work));
}

Trace record_body(Recorder& recorder, Backend& backend, const Variant& variant, Index count,
                  Index seed) {
  const LayoutInfo& layout = find_layout(*variant.info, "soa");
  std::vector<const KernelInfo*> kernels = kernels_for(layout, backend.info(), "scalar");
  std::erase_if(kernels, [&](auto* kernel) { return !obstacle_of(layout, *kernel).empty(); });
  std::stable_partition(kernels.begin(), kernels.end(),
                        [](auto* kernel) { return is_main_route(*kernel); });
  if (kernels.empty()) {
    throw Error("it has no kernel for soa");
  }
  Arena arena(backend, variant, count, seed);
  const Mapping& data = arena.data.locate({&layout});
  Launcher launcher(arena, layout, *kernels[0]);
  const auto prepare = [&] {
    launcher.bind(arena.data.borrow({&layout}));
    launcher.upload();
  };
  return record_work(recorder, backend, {&data, 1}, prepare, [&] {
    recorder.set_label(variant.info->name);
    launcher.launch();
  });
}

/// A program's step with all record types in one layout.
class StepRun {
 public:
  StepRun(Recorder& recorder, Backend& backend, const ProgramData& data, const std::string& layout)
      : recorder_(recorder),
        backend_(backend),
        data_(data),
        code_(find_step(data.info(), layout)),
        placed_(data.map(code_.layouts), data.info(), backend.memory()) {}

  [[nodiscard]] Trace record() const {
    return record_work(
        recorder_, backend_, placed_.mappings(), [&] { prepare(); }, [&] { step(); });
  }

  /// For a layout in which each collection is one array.
  [[nodiscard]] std::vector<TracedLaunch> count() const {
    std::map<Index, Index> by_start;
    for (Index c = 0; c < placed_.mappings().size(); ++c) {
      if (placed_[c].count > 0) {
        by_start[reinterpret_cast<std::uintptr_t>(placed_[c].regions[0].base)] = c;
      }
    }
    std::vector<AddressRange> ranges;
    ranges.reserve(by_start.size());
    for (const auto& [start, collection] : by_start) {
      ranges.push_back({start, start + placed_[collection].bytes()});
    }
    const Deadline deadline;
    std::vector<TracedLaunch> launches;
    for (const RawLaunch& raw : recorder_.count(
             ranges, [&] { prepare(); }, [&] { step(); })) {
      TracedLaunch& launch = launches.emplace_back(TracedLaunch{kernel_name(raw), raw.repeats});
      for (Index k = 0; k < ranges.size() * operations; ++k) {
        launch.totals.push_back({by_start[ranges[k / operations].start], 0,
                                 static_cast<Operation>(k % operations),
                                 static_cast<double>(raw.totals[k])});
      }
    }
    return launches;
  }

 private:
  static const StepCode& find_step(const ProgramInfo& program, const std::string& layout) {
    const auto code = std::ranges::find_if(program.steps, [&](const StepCode& each) {
      return each.on_gpu && program.name_of(each.layouts) == layout &&
             each.route == std::string_view(main_route);
    });
    if (code == program.steps.end()) {
      throw Error("it has no step for " + layout);
    }
    return *code;
  }

  void prepare() const {
    for (Index c = 0; c < placed_.mappings().size(); ++c) {
      data_.restore(placed_, c);
    }
  }

  void step() const {
    Labeller labeller(recorder_);
    data_.step(code_, placed_, &labeller);
    backend_.synchronize();
  }

  Recorder& recorder_;
  Backend& backend_;
  const ProgramData& data_;
  const StepCode& code_;
  Placed placed_;
};

Trace record_step(Recorder& recorder, Backend& backend, const Variant& variant, Index count,
                  Index seed) {
  const ProgramData data(backend, variant, count, seed);
  Trace trace = StepRun(recorder, backend, data, "soa").record();
  trace.on_structs = StepRun(recorder, backend, data, "aos").count();
  return trace;
}

}  // namespace

Trace record_variant(Recorder& recorder, Backend& backend, const Variant& variant, Index count,
                     Index seed) {
  return (variant.info->program ? record_step : record_body)(recorder, backend, variant, count,
                                                             seed);
}

}  // namespace layoutbench::detail
