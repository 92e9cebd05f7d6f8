#pragma once

#include "bench/check/expected.hpp"
#include "bench/check/guards.hpp"
#include "bench/data/program_data.hpp"

namespace layoutbench::detail {

/// Judges the cells of a program against its own step on plain arrays, on the same backend.
class StepVerifier {
 public:
  /// Throws `Error` for a step that cannot be a reference: one that changes nothing, writes out of
  /// bounds, fails to launch, or varies from run to run.
  StepVerifier(Backend& backend, const ProgramData& data, std::optional<Tolerance> own);

  /// Runs the step once between guards, and throws `Error` unless it gives the same.
  void verify(const StepCode& code);

  [[nodiscard]] bool changes(Index collection) const { return expected_[collection].changes(); }
  /// The type of each body that the step launches through `on`, in the order of its first launch.
  [[nodiscard]] const std::vector<const std::type_info*>& bodies() const { return bodies_; }

 private:
  /// The first route that takes the step's arguments.
  const StepCode& run_first_time();
  /// Returns how long the device went on working after the step's stream was done.
  double run(const StepCode& code, const Placed& placed, LaunchWatcher* watcher = nullptr);

  Backend& backend_;
  const ProgramData& data_;
  GuardedMemory guarded_;
  Placed outputs_;
  std::vector<Expected> expected_;
  std::vector<const std::type_info*> bodies_;
};

}  // namespace layoutbench::detail
