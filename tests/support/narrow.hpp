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
  const auto factory = []([[maybe_unused]] const char* given) -> std::vector<Subject> {
    static_assert(check_workload<W>());
#ifdef __clang_analyzer__
    return {};  // clang-tidy would read the same library templates once more for each workload
#else
    return {describe_workload<W, Touched<W>, Layouts, Routes>(given, Paths{})};
#endif
  };
  return register_subjects(factory, name);
}

/// In `aos` and `soa`, on the scalar path.
template <class W, class Routes = OneRoute>
bool add_small(const char* name) {
  return add<W, TypeList<Aos, Soa>, TypeList<Scalar>, Routes>(name);
}

}  // namespace narrow
