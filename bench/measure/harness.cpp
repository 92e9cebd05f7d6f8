#include "bench/measure/harness.hpp"

namespace layoutbench::detail {
namespace {

std::unique_ptr<DeclaredTraffic> declared_traffic(RecordRunner* runner) {
  return runner == nullptr ? nullptr : std::make_unique<DeclaredTraffic>(*runner);
}

}  // namespace

Harness::Harness(std::shared_ptr<Workspace> shared)
    : workspace(std::move(shared)),
      verifier(*workspace),
      traffic(declared_traffic(verifier.reference().runner())),
      snapshot(workspace->problem, [this](Index c) { return verifier.changes(c); }) {}

SharedWorkspace share_workspace(const Scenario& scenario, Index count, Index seed) {
  return SharedWorkspace([=](Backend& backend) {
    return std::make_shared<Workspace>(backend, scenario, count, seed);
  });
}

SharedHarness share_harness(const SharedWorkspace& workspace) {
  return SharedHarness(
      [=](Backend& backend) { return std::make_shared<Harness>(workspace.get(backend)); });
}

}  // namespace layoutbench::detail
