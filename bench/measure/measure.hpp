#pragma once

#include "bench/app/options.hpp"
#include "bench/model/row.hpp"

namespace layoutbench::detail {

/// Checks the cells of a group, then times them in rounds through Google Benchmark: each cell once
/// a round, in an order drawn from the seed. `progress` hears what share of the group is done.
std::vector<Row> measure_group(const Group& group, Backend& backend, const Plan& plan,
                               const std::function<void(double)>& progress = {});

/// The measured seconds that a cell aims for in each round, unless the plan says otherwise.
double default_min_seconds(const Plan& plan);

}  // namespace layoutbench::detail
