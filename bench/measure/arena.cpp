#include "bench/measure/arena.hpp"

namespace layoutbench::detail {

Arena::Arena(Backend& on, const Variant& variant, Index count, Index seed)
    : backend(on),
      problem(on, variant, count, seed),
      inputs(on, problem),
      guarded(on.memory()),
      data(on, guarded, problem, inputs) {}

const Mapping& Arena::refill(DataSet wanted) {
  static_cast<void>(spoil(wanted));
  return data.borrow(wanted);
}

const Mapping& Arena::spoil(DataSet wanted, std::optional<DataSet> keep) {
  const Mapping& mapping = data.locate(wanted, keep);
  data.forget(wanted);
  data.spoil({mapping, true});
  return mapping;
}

void Arena::spoil_results(int instance) {
  if (const Mapping* const results = data.results(instance)) {
    data.spoil({*results, true});
  }
}

KernelRig::KernelRig(std::shared_ptr<Arena> shared)
    : arena(std::move(shared)),
      reference(arena->backend, arena->problem, arena->inputs),
      verifier(arena->backend, reference),
      traffic(reference, arena->backend),
      snapshot(arena->backend, arena->problem) {}

SharedArena share_arena(const Variant& variant, Index count, Index seed) {
  return SharedArena(
      [=](Backend& backend) { return std::make_shared<Arena>(backend, variant, count, seed); });
}

SharedRig share_rig(const SharedArena& arena) {
  return SharedRig(
      [=](Backend& backend) { return std::make_shared<KernelRig>(arena.get(backend)); });
}

}  // namespace layoutbench::detail
