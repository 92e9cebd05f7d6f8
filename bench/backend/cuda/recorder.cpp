#include "bench/backend/cuda/recorder.hpp"

#include <algorithm>
#include <cmath>
#include <layoutbench/layouts/detail/memory/bytes.hpp>
#include <layoutbench/layouts/detail/memory/cuda_memory.hpp>
#include <map>

#include "bench/backend/cuda/function_resources.hpp"
#include "bench/backend/cuda/sanitizer.hpp"

namespace layoutbench::detail {
namespace {

constexpr Index most_launches = 256;
constexpr Index most_launches_of_function = 8;
/// Requests in the samples of all launches, and in that of one.
constexpr Index step_requests = 32768;
constexpr Index launch_requests = 4096;

/// Chooses stretches of neighbouring warps that make about so many requests, and the room for them.
/// Long warps get up to four times that, so that several blocks are seen, and the longest up to 24
/// times, so that one whole block is.
void choose_stretches(const RawLaunch& launch, Index wanted_requests, RecordingPlan& plan) {
  const Index warps = launch.blocks * launch.block_warps;
  const Index warp_requests = std::max<Index>(divide_up(launch.request_count, warps), 1);
  const Index fitting = wanted_requests / warp_requests;
  const Index of_block = std::min(24 * wanted_requests / warp_requests, launch.block_warps);
  const Index sampled = std::max({fitting, std::min<Index>(4 * fitting, 64), of_block, Index{1}});
  plan.capacity = std::max(6 * wanted_requests, of_block * warp_requests * 3 / 2);
  const Index stretches =
      sampled >= warps ? 1 : std::clamp<Index>(sampled / 8, 1, RecordingPlan::most_stretches);
  plan.stretch_warps = sampled / stretches;
  if (sampled < warps && plan.stretch_warps > launch.block_warps) {
    plan.stretch_warps -= plan.stretch_warps % launch.block_warps;
  }
  const Index period = warps / stretches;
  const Index slack = period - std::min<Index>(period, plan.stretch_warps);
  for (Index s = 0; s < RecordingPlan::most_stretches; ++s) {
    // Steps of the golden ratio keep them from all starting at the edge of a grid.
    const Index k = std::min(s, stretches - 1);
    const double shift = std::fmod(0.618034 * static_cast<double>(k), 1);
    const Index first = k * period + static_cast<Index>(shift * static_cast<double>(slack));
    plan.first_warps[s] = first - first % launch.block_warps;
  }
}

class SanitizerRecorder final : public Recorder {
 public:
  std::vector<RawLaunch> inspect(const std::function<void()>& work) override {
    std::map<void*, std::pair<std::string, Sanitizer::Launch>> firsts;
    label_.clear();
    sanitizer_.watch(work, [&](const Sanitizer::Launch& launch) -> const void* {
      firsts.try_emplace(launch.function, label_, launch);
      return nullptr;
    });
    std::vector<RawLaunch> launches;
    for (const auto& [function, first] : firsts) {
      const auto& [label, launch] = first;
      launches.emplace_back(RawLaunch{label, launch.name}).resources =
          function_resources(static_cast<CUfunction>(function), launch.threads, 0);
    }
    return launches;
  }

  void start_patching() override {
    LAYOUTBENCH_DETAIL_CUDA(cudaDeviceSynchronize());
    sanitizer_.start_patching();
  }

  std::vector<RawLaunch> count(std::span<const AddressRange> ranges,
                               const std::function<void()>& prepare,
                               const std::function<void()>& work) override {
    launches_.clear();
    slots_.clear();
    const DeviceMemory memory;
    const Index counters = 3 * (ranges.size() + 1) + 1;
    const Index launch_counters = RecordingPlan::copies * counters;
    const Bytes totals(most_launches * launch_counters * sizeof(Index), memory);
    const Bytes table(ranges.size_bytes() + 1, memory);
    send(table, ranges);
    std::vector<RecordingPlan> given(most_launches);
    for (Index l = 0; l < given.size(); ++l) {
      given[l].totals = reinterpret_cast<unsigned long long*>(totals.data()) + l * launch_counters;
      given[l].ranges = reinterpret_cast<const AddressRange*>(table.data());
      given[l].range_count = ranges.size();
    }
    run(given, prepare, work, true);
    if (launches_.empty()) {
      throw Error("no kernel was seen to start");
    }
    const auto counted = fetch<Index>(totals.data(), launches_.size() * launch_counters);
    for (Index l = 0; l < launches_.size(); ++l) {
      RawLaunch& launch = launches_[l];
      launch.totals.resize(counters);
      for (Index c = 0; c < launch_counters; ++c) {
        launch.totals[c % counters] += counted[l * launch_counters + c];
      }
      launch.request_count = launch.totals.back();
      launch.totals.pop_back();
    }
    return launches_;
  }

  std::vector<RawLaunch> record(std::span<const AddressRange> ranges,
                                const std::function<void()>& prepare,
                                const std::function<void()>& work) override {
    std::vector<RecordingPlan> given(count(ranges, prepare, work).size());
    const Index wanted = std::min(launch_requests, step_requests / launches_.size());
    std::vector<Bytes> requests;
    for (Index l = 0; l < given.size(); ++l) {
      choose_stretches(launches_[l], wanted, given[l]);
      requests.emplace_back(given[l].capacity * sizeof(RawRequest), DeviceMemory{});
      given[l].requests = reinterpret_cast<RawRequest*>(requests.back().data());
    }
    run(given, prepare, work, false);
    for (Index l = 0; l < given.size(); ++l) {
      launches_[l].first_warps.assign(given[l].first_warps, std::end(given[l].first_warps));
      launches_[l].requests =
          fetch<RawRequest>(given[l].requests, std::min(given[l].asked, given[l].capacity));
    }
    return std::move(launches_);
  }

  void set_label(std::string label) override { label_ = std::move(label); }

  [[nodiscard]] AddressRange allocation_at(Index address) const override {
    Index start = 0;
    Index bytes = 0;
    driver().call("cuMemGetAddressRange_v2", &start, &bytes, address);
    return {start, start + bytes};
  }

  [[nodiscard]] Multiprocessors multiprocessors() const override {
    return {.count = device_attribute(cudaDevAttrMultiProcessorCount),
            .cycles_per_second = 1e3 * static_cast<double>(device_attribute(cudaDevAttrClockRate)),
            .most_warps = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / 32,
            // CUDA does not tell the size of L1, but shared memory can take nearly all of it.
            .l1_bytes = device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor)};
  }

 private:
  template <class T>
  static void send(const Bytes& to, std::span<const T> from) {
    LAYOUTBENCH_DETAIL_CUDA(
        cudaMemcpy(to.data(), from.data(), from.size_bytes(), cudaMemcpyDefault));
  }

  template <class T>
  static std::vector<T> fetch(const void* from, Index count) {
    std::vector<T> values(count);
    LAYOUTBENCH_DETAIL_CUDA(cudaMemcpy(values.data(), from, count * sizeof(T), cudaMemcpyDefault));
    return values;
  }

  /// Gives the patched kernels their plans, and reads back what they have made of them.
  void run(std::vector<RecordingPlan>& given, const std::function<void()>& prepare,
           const std::function<void()>& work, bool first) {
    const Bytes plans(given.size() * sizeof(RecordingPlan), DeviceMemory{});
    prepare();
    send(plans, std::span<const RecordingPlan>(given));
    run_watched(work, reinterpret_cast<const RecordingPlan*>(plans.data()), first);
    given = fetch<RecordingPlan>(plans.data(), given.size());
  }

  /// The first run lists the launches, and the second finds them again by name and number.
  void run_watched(const std::function<void()>& work, const RecordingPlan* plans, bool first) {
    std::map<std::string, Index> seen;
    bool too_many = false;
    LAYOUTBENCH_DETAIL_CUDA(cudaDeviceSynchronize());
    label_.clear();
    sanitizer_.watch(work, [&](const Sanitizer::Launch& launch) -> const void* {
      std::vector<Index>& slots = slots_[label_ + launch.name];
      const Index number = seen[label_ + launch.name]++;
      if (first && number < most_launches_of_function) {
        if (launches_.size() == most_launches) {
          too_many = true;
          return nullptr;
        }
        slots.push_back(launches_.size());
        launches_.push_back({label_, launch.name, launch.blocks, divide_up(launch.threads, 32)});
      }
      return number < slots.size() ? plans + slots[number] : nullptr;
    });
    LAYOUTBENCH_DETAIL_CUDA(cudaDeviceSynchronize());
    if (too_many) {
      throw Error("the step has too many different kernels");
    }
    for (const auto& [name, count] : seen) {
      for (const Index slot : slots_[name]) {
        launches_[slot].repeats =
            static_cast<double>(count) / static_cast<double>(std::min(count, slots_[name].size()));
      }
    }
  }

  Sanitizer sanitizer_;
  std::string label_;
  std::vector<RawLaunch> launches_;
  std::map<std::string, std::vector<Index>> slots_;
};

}  // namespace

Recorder& start_recorder() {
  // CUDA may call back while the process ends, so this is never destroyed.
  static auto* const recorder = new SanitizerRecorder;
  return *recorder;
}

}  // namespace layoutbench::detail
