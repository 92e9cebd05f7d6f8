#pragma once

#include <layoutbench/bench/model/workload_info.hpp>

namespace layoutbench::detail {

/// Workloads of almost no work, with parameters of rising size, in one layout and by every route.
const std::vector<WorkloadInfo>& launch_workloads();

}  // namespace layoutbench::detail
