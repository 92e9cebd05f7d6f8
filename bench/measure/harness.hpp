#pragma once

#include "bench/check/verifier.hpp"
#include "bench/data/snapshot.hpp"
#include "bench/measure/shared.hpp"
#include "bench/traffic/declared.hpp"

namespace layoutbench::detail {

/// What the cells that launch a subject share beside its data. Making one throws `Error` for a
/// mistake in the subject.
struct Harness {
  explicit Harness(std::shared_ptr<Workspace> shared);

  std::shared_ptr<Workspace> workspace;
  Verifier verifier;
  /// Null unless fields are declared. Any other subject has traffic only once it is traced.
  std::unique_ptr<DeclaredTraffic> traffic;
  std::map<Assignment, Counts> known_traffic;
  Snapshot snapshot;
};

using SharedWorkspace = Shared<Workspace>;
using SharedHarness = Shared<Harness>;

SharedWorkspace share_workspace(const Scenario& scenario, Index count, Index seed);
SharedHarness share_harness(const SharedWorkspace& workspace);

}  // namespace layoutbench::detail
