#pragma once

// The built-in workloads themselves, without their registration and its hundreds of kernels.

#include <layoutbench/benchmark.hpp>
#include <layoutbench/for_each.hpp>

#undef LAYOUTBENCH_WORKLOAD
#define LAYOUTBENCH_WORKLOAD(Type, name) static_assert(true)
#undef LAYOUTBENCH_PROGRAM
#define LAYOUTBENCH_PROGRAM(...) static_assert(true)

// NOLINTBEGIN(bugprone-suspicious-include)
#include "kernels/workloads/drift.cu"
#include "kernels/workloads/fields.cu"
#include "kernels/workloads/grid.cu"
#include "kernels/workloads/population.cu"
// NOLINTEND(bugprone-suspicious-include)
