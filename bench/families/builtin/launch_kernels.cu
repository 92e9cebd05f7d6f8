#include <layoutbench/benchmark.hpp>

#include "bench/families/builtin/launch_kernels.hpp"

namespace layoutbench::detail {
namespace {

struct Mark {
  float value;
};
LAYOUTBENCH_RECORD(Mark, value);

/// Reads the first and the last word of its parameters, so that an update that stops short shows.
template <Index Bytes>
struct Touch {
  using Record = Mark;
  using Writes = Fields<&Mark::value>;

  static constexpr Index entries = Bytes / sizeof(float) - 1;
  struct Params {
    float first = 2;
    Table<float, entries> rest;
  };
  using Tables = Fields<&Params::rest>;

  static void prepare(Params& p, Setup& /*setup*/) { p.rest[entries - 1] = 3; }

  LAYOUTBENCH_HD void operator()(Mark& mark, const Params& p, const auto& at) const {
    mark.value = p.first * at.table(p.rest)[entries - 1];
  }
};

template <Index... Bytes>
std::vector<Scenario> describe_sizes() {
  return {scenario_of(
      describe_workload<Touch<Bytes>, Fields<>, TypeList<Soa>>("params", TypeList<Scalar>{}))...};
}

}  // namespace

const std::vector<Scenario>& launch_workloads() {
  static const std::vector<Scenario> all = describe_sizes<16, 256, 4096, 16384, 61440>();
  return all;
}

}  // namespace layoutbench::detail
