#pragma once

#include "bench/describe/registry.hpp"

namespace layoutbench::detail {

/// The entry of a result's `workloads` or `programs`: the columns, and where each layout puts them.
std::string subject_json(const Scenario& scenario, Index count);

}  // namespace layoutbench::detail
