#pragma once

#include "bench/check/expected.hpp"
#include "bench/check/guards.hpp"
#include "bench/data/program_data.hpp"

namespace layoutbench::detail {

/// Judges the cells of a program against its own step on plain arrays, on the same backend.
class StepVerifier {
 public:
  /// Throws `Error` for a step that cannot be a reference: one that changes nothing, writes out of
  /// bounds, fails to launch, or does not work on the memory that it is given.
  StepVerifier(Backend& backend, const ProgramData& data, std::optional<Tolerance> own);

  /// Runs the step between guards, and throws `Error` unless it gives the same.
  void verify(const StepCode& code);

  [[nodiscard]] bool changes(Index collection) const { return expected_[collection].changes(); }
  /// What differs between runs of the reference, and so is not compared.
  [[nodiscard]] std::vector<std::string> unchecked() const;
  /// The type of each body that the step launches through `on`, in the order of its first launch.
  [[nodiscard]] const std::vector<const std::type_info*>& bodies() const { return bodies_; }

 private:
  /// The first route that takes the step's arguments.
  const StepCode& run_first_time();
  void require_host_code(const StepCode& code) const;
  void run_reference_again(int times);
  [[nodiscard]] std::optional<std::string> find_fault(const StepCode& code);
  void run(const StepCode& code, const Placed& placed, LaunchWatcher* watcher = nullptr);

  Backend& backend_;
  const ProgramData& data_;
  GuardedMemory guarded_;
  const StepCode* reference_ = nullptr;
  int reference_runs_ = 1;
  Placed outputs_;
  std::vector<Expected> expected_;
  std::vector<const std::type_info*> bodies_;
};

}  // namespace layoutbench::detail
