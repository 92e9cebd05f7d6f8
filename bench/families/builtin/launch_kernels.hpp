#pragma once

#include "bench/describe/registry.hpp"

namespace layoutbench::detail {

/// Workloads of almost no work, with parameters of rising size, in one layout and by every route.
const std::vector<Scenario>& launch_workloads();

}  // namespace layoutbench::detail
