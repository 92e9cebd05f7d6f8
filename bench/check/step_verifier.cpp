#include "bench/check/step_verifier.hpp"

#include <fmt/format.h>

#include "bench/backend/host/body_probe.hpp"
#include "bench/backend/recovery.hpp"
#include "bench/backend/time_limit.hpp"
#include "bench/model/bodies.hpp"
#include "bench/model/errors.hpp"

namespace layoutbench::detail {
namespace {

/// Runs after the first, which show how far the order of its atomics moves the results.
constexpr int further_runs = 4;
/// Waiting for an idle device varies by less.
constexpr double stray_work_seconds = 50e-6;

}  // namespace

StepVerifier::StepVerifier(Backend& backend, const ProgramData& data, std::optional<Tolerance> own)
    : backend_(backend), data_(data), guarded_(backend.memory()) {
  const Suspect suspect = Suspect::shared_step("on plain arrays, the step");
  const StepCode& code = run_first_time();
  for (Index c = 0; c < data.info().collections.size(); ++c) {
    expected_.emplace_back(backend, data.info(), c, data.input(c), outputs_[c], own);
  }
  if (std::ranges::none_of(expected_, &Expected::changes)) {
    throw Error(
        "the step changes no collection, so there is nothing to check. Whatever it computes must "
        "end in one of its Collections, and differ from what fill put there");
  }
  double stray_seconds = 1;
  for (int r = 0; r < further_runs; ++r) {
    const Placed again = data.place({}, guarded_);
    stray_seconds = std::min(stray_seconds, run(code, again));
    for (Index c = 0; c < expected_.size(); ++c) {
      expected_[c].learn_from(again[c]);
    }
  }
  if (stray_seconds > stray_work_seconds) {
    throw Error(
        "the step leaves work in a stream of its own, which would not be timed. Make the stream "
        "that it is given wait for that work, with cudaStreamWaitEvent");
  }
}

const StepCode& StepVerifier::run_first_time() {
  const bool gpu = backend_.info().kind.gpu;
  std::string obstacle;
  for (const StepCode& code : data_.info().steps) {
    if (code.layouts != Assignment{} || code.on_gpu != gpu) {
      continue;
    }
    outputs_ = {};
    outputs_ = data_.place({}, guarded_);
    if (!gpu && data_.info().compiled_by_nvcc && calls_exit([&] { data_.step(code, outputs_); })) {
      throw Skip("a body is __device__ code, and the host backend has no GPU");
    }
    try {
      BodyList list;
      run(code, outputs_, &list);
      bodies_ = list.bodies;
      return code;
    } catch (const Skip& skip) {
      obstacle = skip.what();
    }
  }
  throw Skip(obstacle);
}

double StepVerifier::run(const StepCode& code, const Placed& placed, LaunchWatcher* watcher) {
  // Not all of a step's work need be in the backend's stream, so the inputs must be there first.
  backend_.synchronize();
  const TimeLimit limit;
  data_.step(code, placed, watcher);
  try {
    backend_.synchronize_with_default_stream();
  } catch (const Error& error) {
    throw Error(std::string("a launch of the step failed: ") + error.what());
  }
  const auto wait = [&] { backend_.synchronize_device(); };
  const double first_wait = host_seconds(wait);
  const double idle_wait = host_seconds(wait);
  for (Index c = 0; c < placed.mappings().size(); ++c) {
    try {
      if (placed[c].count > 0) {
        require_guards(backend_, placed[c]);
      }
    } catch (const Error& error) {
      throw Error(fmt::format("{} around collection {} ({})", error.what(), c + 1,
                              data_.info().collections[c].type));
    }
  }
  return first_wait - 2 * idle_wait;
}

void StepVerifier::verify(const StepCode& code) {
  backend_.require_room(total_bytes(data_.map(code.layouts)));
  const Placed placed = data_.place(code.layouts, guarded_);
  run(code, placed);
  for (Index c = 0; c < expected_.size(); ++c) {
    expected_[c].verify(placed[c]);
  }
}

}  // namespace layoutbench::detail
