// The family `launch`: what a route costs the host to launch and update, and the device to start.

#include <fmt/core.h>

#include <layoutbench/layouts/detail/memory/cuda_handles.hpp>

#include "bench/backend/cuda/timer.hpp"
#include "bench/families/builtin/launch_kernels.hpp"
#include "bench/families/cross.hpp"
#include "bench/families/families.hpp"
#include "bench/measure/launcher.hpp"
#include "bench/measure/move_trial.hpp"

namespace layoutbench::detail {
namespace {

enum class Clock { host, events, ungated_events };

/// What a cell does over and over, and whose clock counts.
struct Cost {
  const char* name;
  bool updates;
  bool launches;
  Clock clock;
  /// Few enough that the stream's queue never fills and makes the host wait for the device.
  Index batch = 16;
};

constexpr Cost costs[] = {{"launch", false, true, Clock::host},
                          {"launch", true, true, Clock::host},
                          {"update", true, false, Clock::host},
                          {"device", false, true, Clock::events}};

/// One launch between two events: the least that a cold sample can take, and what the gate saves.
constexpr Cost gates[] = {{"on", false, true, Clock::events, 1},
                          {"off", false, true, Clock::ungated_events, 1}};

/// A graph of one kernel.
class KernelGraph {
 public:
  KernelGraph(const KernelInfo& kernel, const Launcher& launcher) {
    params_.func = const_cast<void*>(kernel.code.function);
    params_.gridDim = dim3(static_cast<unsigned>(launcher.blocks()));
    params_.blockDim = dim3(kernel.geometry.threads);
    params_.kernelParams = launcher.channel().arguments();
    cudaGraph_t graph = nullptr;
    LAYOUTBENCH_DETAIL_CUDA(cudaGraphCreate(&graph, 0));
    graph_.reset(graph);
    LAYOUTBENCH_DETAIL_CUDA(cudaGraphAddKernelNode(&node_, graph, nullptr, 0, &params_));
    cudaGraphExec_t instance = nullptr;
    LAYOUTBENCH_DETAIL_CUDA(cudaGraphInstantiate(&instance, graph, 0));
    instance_.reset(instance);
  }

  /// The node took a copy of the arguments when it was made.
  void take_arguments_again() {
    LAYOUTBENCH_DETAIL_CUDA(cudaGraphExecKernelNodeSetParams(instance_.get(), node_, &params_));
  }

  void launch(Stream stream) { LAYOUTBENCH_DETAIL_CUDA(cudaGraphLaunch(instance_.get(), stream)); }

 private:
  cudaKernelNodeParams params_{};
  Owned<cudaGraph_t, cudaGraphDestroy> graph_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> instance_;
  cudaGraphNode_t node_ = nullptr;
};

class LaunchTrial final : public Trial {
 public:
  LaunchTrial(std::shared_ptr<Arena> arena, const KernelInfo& kernel, const Cost& cost, bool graph)
      : arena_(std::move(arena)),
        backend_(arena_->backend()),
        layout_(arena_->problem().info().layouts[0]),
        kernel_(kernel),
        cost_(cost),
        data_(arena_->on_device({&layout_}, true)),
        launcher_(*arena_, layout_, kernel),
        params_(layout_.frame.params_bytes) {
    std::memcpy(params_.data(), arena_->problem().device_params(), params_.size());
    // The route and the graph start with wrong parameters, so only an update can pass the check.
    launcher_.spoil();
    launcher_.bind(data_);
    std::fill_n(frame_params(), params_.size(), poison);
    if (graph) {
      graph_.emplace(kernel, launcher_);
    }
    if (cost.clock == Clock::ungated_events) {
      ungated_.emplace(backend_.stream(), backend_.info().l2_bytes, true);
    }
  }

  void upload(bool for_check) override {
    if (for_check) {
      arena_->fill({data_, true});
    }
    update();
  }

  void check() override {
    launch();
    arena_->require_outputs(data_, 0);
  }

  double sample() override {
    const auto repeat = [&] {
      for (Index r = 0; r < cost_.batch; ++r) {
        if (cost_.updates) {
          update();
        }
        if (cost_.launches) {
          launch();
        }
      }
    };
    backend_.synchronize();
    const double seconds = cost_.clock == Clock::host ? host_seconds(repeat)
                           : ungated_                 ? ungated_->time(repeat, Cache::warm)
                                                      : backend_.time(repeat, Cache::warm);
    return seconds / static_cast<double>(cost_.batch);
  }

  Facts facts() override {
    const double resolution =
        cost_.clock == Clock::host ? host_clock_resolution_seconds : backend_.resolution_seconds();
    return {0,
            0,
            false,
            resolution / static_cast<double>(cost_.batch),
            {{"stream_safe", kernel_.route.stream_safe}},
            {}};
  }

 private:
  std::byte* frame_params() { return launcher_.channel().frame() + layout_.frame.params_offset; }

  void update() {
    std::memcpy(frame_params(), params_.data(), params_.size());
    launcher_.upload();
    if (graph_ && kernel_.route.by_value) {
      graph_->take_arguments_again();
    }
  }

  void launch() { graph_ ? graph_->launch(backend_.stream()) : launcher_.launch(); }

  std::shared_ptr<Arena> arena_;
  Backend& backend_;
  const LayoutInfo& layout_;
  const KernelInfo& kernel_;
  const Cost& cost_;
  const Mapping& data_;
  Launcher launcher_;
  std::vector<std::byte> params_;
  std::optional<KernelGraph> graph_;
  std::optional<Timer> ungated_;
};

void add_size(Catalogue& catalogue, const WorkloadInfo& info) {
  const LayoutInfo& layout = info.layouts[0];
  Group group{fmt::format("launch/params/bytes:{}", info.params_bytes), "params"};
  const SharedArena arena = share_arena({&info}, warp_threads, catalogue.plan().seed);
  for (const KernelInfo* kernel : kernels_for(layout, catalogue.device())) {
    for (const Cost& cost : costs) {
      for (const bool graph : {false, true}) {
        const auto make = [=, &cost](Backend& backend) {
          return std::make_unique<LaunchTrial>(arena.get(backend), *kernel, cost, graph);
        };
        group.cells.push_back(
            {fmt::format("launch/params/route:{}/cost:{}/update:{}/via:{}/bytes:{}",
                         kernel->route.name, cost.name, cost.updates ? "every" : "once",
                         graph ? "graph" : "stream", info.params_bytes),
             Reach::quick, make, obstacle_of(layout, *kernel)});
      }
    }
  }
  catalogue.add(std::move(group));
}

void add_alone(Catalogue& catalogue, const WorkloadInfo& info) {
  Group group{"launch/alone", "params"};
  const SharedArena arena = share_arena({&info}, warp_threads, catalogue.plan().seed);
  const KernelInfo* const kernel = kernels_for(info.layouts[0], catalogue.device()).front();
  for (const Cost& gate : gates) {
    const auto make = [=, &gate](Backend& backend) {
      return std::make_unique<LaunchTrial>(arena.get(backend), *kernel, gate, false);
    };
    group.cells.push_back({fmt::format("launch/alone/gate:{}", gate.name), Reach::quick, make});
  }
  catalogue.add(std::move(group));
}

void add_groups(Catalogue& catalogue) {
  if (catalogue.device().is_cuda()) {
    for (const WorkloadInfo& info : launch_workloads()) {
      add_size(catalogue, info);
    }
    add_alone(catalogue, launch_workloads().front());
  }
}

[[maybe_unused]] const bool registered = register_family(add_groups);

}  // namespace
}  // namespace layoutbench::detail
