#include "bench/replay/profiling.hpp"

#include <fmt/format.h>

#include <layoutbench/layouts/detail/memory/bytes.hpp>

#include "bench/backend/parallel.hpp"
#include "bench/backend/time_limit.hpp"
#include "bench/model/errors.hpp"
#include "bench/ptx/probe.hpp"
#include "bench/replay/arrays.hpp"
#include "bench/replay/extents.hpp"
#include "bench/replay/patterns.hpp"
#include "bench/replay/plain_arrays.hpp"
#include "bench/replay/pools.hpp"
#include "bench/replay/uses.hpp"

namespace layoutbench::detail::replay {
namespace {

using Table = std::vector<std::uint64_t>;

/// How far a replay of a graph's kernel may be from its time in the application, and what a launch
/// on an idle GPU may add to that.
constexpr double widest_ratio = 1.5;
constexpr double lone_launch_seconds = 1e-5;
/// An idle GPU has lowered its clock.
constexpr Index waking_cycles = 50000000;

void mark_written(const AppKernel& kernel, const ptx::Profile& profile, Gpu& gpu) {
  for (Index e = 0; e < kernel.extents.size(); ++e) {
    if (profile.is_among_many[e]) {
      gpu.mark_stale(kernel.extents[e].memory);
    }
  }
  for (const ptx::SiteProfile& seen : profile.sites) {
    for (Index r = 0; seen.site.action != ptx::Site::Action::load && r < seen.reaches.size(); ++r) {
      gpu.mark_stale(kernel.extents[seen.reaches[r].array].memory);
    }
  }
}

/// One kernel's run with probes.
class Profiling {
 public:
  Profiling(AppKernel& kernel, const Application& application, const Stage& stage)
      : kernel_(kernel), stage_(stage), step_("profile " + kernel.name) {
    // After the first profile it is known which memory the launch needs.
    needed_ = kernel.extents.empty() ? kernel.launch->memory : memory_needed_by(kernel);
    kernel.extents = extents_of(kernel, application);
    std::string all;
    for (const Extent& extent : kernel.extents) {
      const ptx::Array& range = ranges_.emplace_back(extent.range);
      all += fmt::format("{} {} {},", range.base, range.bytes, range.record_bytes);
    }
    step_ += fmt::format(" {}", std::hash<std::string>{}(all));
    attempt([&] {
      probe_ =
          std::make_unique<ptx::Probe>(kernel.code, ranges_, threads_to_follow(*kernel.launch));
      table_ =
          Bytes(probe_->blank_table().size() * sizeof(Table::value_type), stage.backend.memory());
    });
  }

  /// Several threads may call it, each for its own.
  void compile() {
    attempt([&] {
      if (!stage_.study.has(step_)) {
        loaded_ =
            stage_.gpu.load(kernel_, probe_->text(reinterpret_cast<std::uintptr_t>(table_.data())));
      }
    });
  }

  void run() {
    attempt([&] {
      const nlohmann::json table =
          stage_.study.run(step_, stage_.backend, [&] { return launch(); });
      kernel_.profile = probe_->read(table.get<Table>());
      kernel_.profile.arguments = kernel_.launch->arguments();
      if (kernel_.launch->in_graph) {
        require_usual_time();
      }
    });
  }

 private:
  void attempt(const Work& work) {
    try {
      if (kernel_.is_replayed() && !ranges_.empty()) {
        work();
      }
    } catch (const UsageError&) {
      throw;
    } catch (const Unsupported& reason) {
      kernel_.obstacle = reason.what();
    } catch (const Error& error) {
      const bool is_stray = std::string_view(error.what()).find("illegal") != std::string::npos;
      kernel_.obstacle = is_stray
                             ? fmt::format("it reaches memory that was not saved, such as {}",
                                           kernel_.launch->in_graph ? "what its graph allocates"
                                                                    : "pinned host memory")
                             : fmt::format("its replay failed: {}", error.what());
    }
  }

  void prepare(const LoadedKernel& code, std::span<const SavedMemory> needed) {
    stage_.gpu.restore(needed);
    for (const SavedMemory* memory : variables_of(kernel_)) {
      if (const std::span<std::byte> own = code.variable(memory->variable); !own.empty()) {
        stage_.backend.copy_bytes(own.data(), pointer_to(memory->base),
                                  std::min(own.size(), memory->bytes));
      }
    }
  }

  double seconds_of(const LoadedKernel& code, Cache cache) {
    Timer& timer = stage_.backend.timer();
    const auto start_afresh = [&] {
      mark_written(kernel_, kernel_.profile, stage_.gpu);
      prepare(code, memory_needed_by(kernel_));
      timer.spin(waking_cycles);
    };
    const double seconds =
        timer.time([&] { code.launch(stage_.backend.stream()); }, cache, start_afresh);
    mark_written(kernel_, kernel_.profile, stage_.gpu);
    return seconds - event_seconds;
  }

  /// What the graph's last launch has left in memory stands in for what earlier nodes write. Its
  /// time shows whether the kernel does its usual work on that.
  void require_usual_time() {
    const auto measure = [&] {
      const std::shared_ptr<LoadedKernel> code = stage_.gpu.load(kernel_, "");
      return std::array{seconds_of(*code, Cache::cold), seconds_of(*code, Cache::warm)};
    };
    const nlohmann::json times = stage_.study.run("graph " + kernel_.name, stage_.backend, measure);
    const auto [cold, warm] = times.get<std::array<double, 2>>();
    const double mean = kernel_.mean_seconds();
    const double saved = kernel_.history->saved_seconds > 0 ? kernel_.history->saved_seconds : mean;
    if (std::max(cold, warm) * widest_ratio < std::min(saved, mean) ||
        std::min(cold, warm) > widest_ratio * std::max(saved, mean) + lone_launch_seconds) {
      throw Unsupported(
          "it takes another time without the nodes that its graph runs before it or beside it");
    }
  }

  Table launch() {
    Backend& backend = stage_.backend;
    prepare(*loaded_, needed_);
    Table table = probe_->blank_table();
    backend.copy_bytes(table_.data(), table.data(), table_.size());
    const TimeLimit limit;
    loaded_->launch(backend.stream());
    backend.copy_bytes(table.data(), table_.data(), table_.size());
    mark_written(kernel_, probe_->read(table), stage_.gpu);
    return table;
  }

  AppKernel& kernel_;
  const Stage& stage_;
  std::string step_;
  std::vector<SavedMemory> needed_;
  std::vector<ptx::Array> ranges_;
  std::unique_ptr<ptx::Probe> probe_;
  Bytes table_;
  std::shared_ptr<LoadedKernel> loaded_;
};

void profile(Application& application, const Stage& stage,
             const std::function<bool(const AppKernel&)>& is_wanted) {
  // In the order of their first launches, so that little memory differs from one to the next.
  std::map<std::pair<Index, std::string>, AppKernel*> in_order;
  for (AppKernel& kernel : application.kernels) {
    if (kernel.is_replayed() && is_wanted(kernel)) {
      in_order[{kernel.history->launch.size(), kernel.history->launch}] = &kernel;
    }
  }
  std::deque<Profiling> all;
  for (const auto& entry : in_order) {
    all.emplace_back(*entry.second, application, stage);
  }
  for_slices(all.size(), 1, [&](Index k, Index /*count*/) { all[k].compile(); });
  std::ranges::for_each(all, &Profiling::run);
}

void find_pools(Application& application, const Stage& stage) {
  const Pools first_cuts = application.pools = cut_pools(application.kernels, stage.folder);
  const auto is_in_a_pool = [&](const AppKernel& kernel) {
    return std::ranges::any_of(kernel.launch->memory, [&](const SavedMemory& memory) {
      return first_cuts.contains(memory.array);
    });
  };
  profile(application, stage, [](const AppKernel&) { return true; });
  while (mend_cuts(application)) {
    profile(application, stage, is_in_a_pool);
  }
  settle_pools(application, stage.folder);
  profile(application, stage, is_in_a_pool);
}

}  // namespace

void learn_arrays(Application& application, const Stage& stage) {
  find_pools(application, stage);
  for (AppKernel& kernel : application.kernels) {
    for (Index e = 0; kernel.is_replayed() && e < kernel.extents.size(); ++e) {
      if (kernel.profile.is_among_many[e]) {
        kernel.blocks.insert(kernel.extents[e].memory.data());
      }
    }
  }
  profile(application, stage, [](const AppKernel& kernel) { return !kernel.blocks.empty(); });
  application.arrays = find_arrays(application, stage.folder.summary, stage.folder.names);
  std::ranges::move(find_tables(application, stage.folder), std::back_inserter(application.arrays));
  name_arrays(application.arrays);
  profile(application, stage, [&](const AppKernel& kernel) {
    return std::ranges::any_of(touched_extents(kernel), [&](Index extent) {
      return std::ranges::any_of(application.arrays, [&](const AppArray& array) {
        return array.instances.contains(kernel.extents[extent].instance);
      });
    });
  });
  relate_kernels_to_arrays(application, [&](const SavedMemory& memory, Index c) {
    return stage.folder.chunk(memory, c);
  });
}

}  // namespace layoutbench::detail::replay
