#pragma once

// Registers a test workload for a part of the cross, which compiles in a fraction of the time.

#include <layoutbench/benchmark.hpp>

namespace narrow {

using namespace layoutbench;
using namespace layoutbench::detail;

#ifdef __CUDACC__
using OneRoute = TypeList<Argument>;
using ArgumentRoutes = TypeList<Argument, GridConstant>;
#else
using OneRoute = TypeList<>;
using ArgumentRoutes = TypeList<>;
#endif

template <class W, class Layouts = AllLayouts, class Paths = AllPaths, class Routes = OneRoute>
bool add(const char* name) {
  const auto factory = [](const char* given) -> std::vector<WorkloadInfo> {
    static_assert(check_workload<W>());
    return {describe_workload<W, Touched<W>, Layouts, Routes>(given, Paths{})};
  };
  return register_workloads(factory, name);
}

}  // namespace narrow
