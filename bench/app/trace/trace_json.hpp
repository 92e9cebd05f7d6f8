#pragma once

#include <set>

#include "bench/app/row_json.hpp"
#include "bench/app/trace/record_trace.hpp"

namespace layoutbench::detail {

/// An entry of a result's `traces` but for its names, with the counts in these layouts.
Json trace_json(const Trace& trace, const Scenario& scenario, const std::set<std::string>& layouts,
                const StepResources& resources);

}  // namespace layoutbench::detail
