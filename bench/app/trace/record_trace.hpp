#pragma once

#include <map>
#include <set>

#include "bench/backend/backend.hpp"
#include "bench/backend/cuda/recorder.hpp"
#include "bench/describe/registry.hpp"
#include "bench/traffic/trace.hpp"

namespace layoutbench::detail {

/// By layout, and then by the name that a kernel has in a trace.
using StepResources = std::map<std::string, std::map<std::string, Resources>>;

/// Runs a program's step in each of these layouts, to learn which kernels it has. Throws `Error`.
StepResources inspect_steps(Recorder& recorder, Backend& backend, const Scenario& scenario,
                            Index count, Index seed, const std::set<std::string>& layouts);

/// Records one launch in `soa`, on the scalar path if there is a choice. Throws `Error`.
Trace record_trace(Recorder& recorder, Backend& backend, const Scenario& scenario, Index count,
                   Index seed);

}  // namespace layoutbench::detail
