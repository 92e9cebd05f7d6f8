#pragma once

#include <layoutbench/bench/detail/workload_info.hpp>

namespace layoutbench::detail {

/// Workloads of almost no work, with parameters of rising size, in one layout and by every route.
const std::vector<WorkloadInfo>& launch_workloads();

}  // namespace layoutbench::detail
