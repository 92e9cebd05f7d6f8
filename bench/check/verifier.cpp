#include "bench/check/verifier.hpp"

#include <fmt/format.h>

#include "bench/backend/recovery.hpp"
#include "bench/check/guards.hpp"
#include "bench/check/probe.hpp"

namespace layoutbench::detail {

Verifier::Verifier(Backend& backend, Reference& reference)
    : backend_(backend), reference_(reference), problem_(reference.problem()) {
  require_declared_fields(reference);
  const Suspect suspect = Suspect::shared_step("on a plain array, the workload");
  Digest right;
  for (Index first = 0; first < problem_.count(); first += problem_.chunk_records()) {
    add_digest(right, reference.digest(
                          first, std::min(problem_.chunk_records(), problem_.count() - first)));
  }
  faults_[right] = std::nullopt;
  require_effect();
}

void Verifier::require_effect() {
  bool idle_kernel_fails = false;
  // The first few records settle both questions for most bodies.
  Index count = 1024;
  for (Index first = 0; first < problem_.count(); first += count) {
    count = std::min({4 * count, problem_.chunk_records(), problem_.count() - first});
    const Judge judge(reference_, first, count);
    const Judge::Stores found = judge.stores();
    stores_ = {stores_.nan || found.nan, stores_.number || found.number};
    idle_kernel_fails = idle_kernel_fails || judge.idle_kernel_fails();
    if (idle_kernel_fails && !all_nan()) {
      return;
    }
  }
  if (!idle_kernel_fails) {
    throw Error(fmt::format(
        "the body changes no field of {} by more than the tolerance, so a kernel that does nothing "
        "would pass; give it other parameters or inputs, or a tighter tolerance",
        problem_.info().record_name));
  }
}

void Verifier::verify(const Mapping& records, const Mapping* results) {
  std::vector<const Mapping*> outputs{&records};
  if (results != nullptr) {
    outputs.push_back(results);
  }
  backend_.synchronize();
  Digest digest;
  for (const Mapping* output : outputs) {
    require_guards(backend_, *output);
    std::ranges::copy(backend_.digest(*output, 0), std::back_inserter(digest));
  }
  if (!faults_.contains(digest)) {
    std::optional<std::string> fault = find_fault(outputs);
    faults_[digest] = std::move(fault);
  }
  if (const std::optional<std::string>& fault = faults_[digest]) {
    throw Error("wrong result: " + *fault);
  }
}

std::optional<std::string> Verifier::find_fault(std::span<const Mapping* const> outputs) {
  const Batch got(problem_.outputs(), problem_.chunk_records());
  for (Index first = 0; first < problem_.count(); first += got.count()) {
    const Index count = std::min(got.count(), problem_.count() - first);
    for (Index o = 0; o < outputs.size(); ++o) {
      backend_.copy({*outputs[o], true, first}, {got.mapping(o, count), false}, count);
    }
    backend_.synchronize();
    if (auto fault = Judge(reference_, first, count).find_fault(got)) {
      return fault;
    }
  }
  return std::nullopt;
}

}  // namespace layoutbench::detail
