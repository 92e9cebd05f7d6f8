#include "bench/check/step_verifier.hpp"

#include <fmt/format.h>

#include <numeric>

#include "bench/backend/host/body_probe.hpp"
#include "bench/backend/recovery.hpp"
#include "bench/backend/time_limit.hpp"
#include "bench/model/bodies.hpp"
#include "bench/model/errors.hpp"

namespace layoutbench::detail {
namespace {

/// Runs after the first, which show how far the order of its atomics moves the results.
constexpr int further_runs = 4;
/// A value near a threshold may flip in one run of many. So when a layout fails, the reference gets
/// more runs, up to a limit; and if those vary at all, the layout gets more tries.
constexpr int tries_where_it_varies = 3;
constexpr int most_reference_runs = 21;

}  // namespace

StepVerifier::StepVerifier(Backend& backend, const ProgramData& data, std::optional<Tolerance> own)
    : backend_(backend), data_(data), guarded_(backend.memory()) {
  const Suspect suspect = Suspect::shared_step("on plain arrays, the step");
  reference_ = &run_first_time();
  for (Index c = 0; c < data.info().collections.size(); ++c) {
    expected_.emplace_back(backend, data.info(), c, data.input(c), outputs_[c], own);
  }
  if (std::ranges::none_of(expected_, &Expected::changes)) {
    throw Error(
        "the step changes no collection, so there is nothing to check. Whatever it computes must "
        "end in one of its Collections, and differ from what fill put there");
  }
  run_reference_again(further_runs);
}

void StepVerifier::run_reference_again(int times) {
  for (; times > 0 && reference_runs_ < most_reference_runs; --times, ++reference_runs_) {
    const Placed again = data_.place({}, guarded_);
    run(*reference_, again);
    bool idle = true;
    for (Index c = 0; idle && c < expected_.size(); ++c) {
      idle = expected_[c].is_input(again[c]);
    }
    if (idle) {
      throw Error(
          "called again with other memory, the step leaves that as it was. It must use the "
          "collections that it is given in each call: a CUDA graph that is captured once keeps the "
          "first addresses, so launch the kernels themselves, or capture in every call");
    }
    for (Index c = 0; c < expected_.size(); ++c) {
      expected_[c].learn_from(again[c]);
    }
  }
}

void StepVerifier::require_host_code(const StepCode& code) const {
  const char* const obstacle = host_obstacle([&] {
    data_.step(code, outputs_);
    std::uint64_t sum = 0;
    for (const Mapping& output : outputs_.mappings()) {
      const Digest digest = digest_on_host(output);
      sum = std::accumulate(digest.begin(), digest.end(), sum);
    }
    return sum;
  });
  if (obstacle != nullptr) {
    throw Skip(obstacle);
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
    if (!gpu && data_.info().compiled_by_nvcc) {
      require_host_code(code);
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

void StepVerifier::run(const StepCode& code, const Placed& placed, LaunchWatcher* watcher) {
  const TimeLimit limit;
  data_.step(code, placed, watcher);
  try {
    backend_.synchronize();
    backend_.synchronize_device();
  } catch (const Error& error) {
    throw Error(std::string("a launch of the step failed: ") + error.what());
  }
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
}

std::optional<std::string> StepVerifier::find_fault(const StepCode& code) {
  backend_.require_room(total_bytes(data_.map(code.layouts)));
  const Placed placed = data_.place(code.layouts, guarded_);
  run(code, placed);
  std::optional<std::string> fault;
  for (Index c = 0; !fault && c < expected_.size(); ++c) {
    fault = expected_[c].find_fault(placed[c]);
  }
  return fault;
}

void StepVerifier::verify(const StepCode& code) {
  for (int tries = 1; const std::optional<std::string> fault = find_fault(code); ++tries) {
    run_reference_again(2 * further_runs);
    if (tries == tries_where_it_varies || std::ranges::none_of(expected_, &Expected::varies)) {
      throw Error("wrong result: " + *fault);
    }
  }
}

std::vector<std::string> StepVerifier::unchecked() const {
  std::vector<std::string> parts;
  for (const Expected& expected : expected_) {
    std::ranges::copy(expected.unchecked(), std::back_inserter(parts));
  }
  return parts;
}

}  // namespace layoutbench::detail
