#pragma once

#include "bench/check/guards.hpp"
#include "bench/check/verifier.hpp"
#include "bench/data/data_sets.hpp"
#include "bench/data/snapshot.hpp"
#include "bench/measure/shared.hpp"
#include "bench/trace/traffic.hpp"

namespace layoutbench::detail {

/// The data that the cells of a group share.
struct Arena {
  Arena(Backend& on, const Variant& variant, Index count, Index seed);

  /// The data set between fresh guards, with the inputs and nothing that an earlier cell wrote.
  [[nodiscard]] const Mapping& refill(DataSet wanted);
  /// The data set with every byte poisoned.
  [[nodiscard]] const Mapping& spoil(DataSet wanted, std::optional<DataSet> keep = {});
  void spoil_results(int instance);

  Backend& backend;
  Problem problem;
  Inputs inputs;
  GuardedMemory guarded;
  DataSets data;
};

/// What the cells that run a workload's kernels share beside that. Making one throws `Error` for a
/// mistake in the workload.
struct KernelRig {
  explicit KernelRig(std::shared_ptr<Arena> shared);

  std::shared_ptr<Arena> arena;
  Reference reference;
  Verifier verifier;
  TrafficModel traffic;
  Snapshot snapshot;
};

using SharedArena = Shared<Arena>;
using SharedRig = Shared<KernelRig>;

SharedArena share_arena(const Variant& variant, Index count, Index seed);
SharedRig share_rig(const SharedArena& arena);

}  // namespace layoutbench::detail
