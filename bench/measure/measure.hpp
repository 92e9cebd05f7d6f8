#pragma once

#include "bench/measure/cell.hpp"

namespace layoutbench::detail {

/// Checks the cells of a group, then times them in rounds through Google Benchmark: each cell once
/// a round, in an order drawn from the seed. The rows are those of its cells, and then of any
/// deferred or follow-up cells that joined them. `progress` hears what share of the group is done.
std::vector<Row> measure_group(const Group& group, Backend& backend, const Plan& plan,
                               const std::function<void(double)>& progress = {});

}  // namespace layoutbench::detail
