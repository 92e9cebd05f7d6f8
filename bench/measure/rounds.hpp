#pragma once

#include "bench/app/options.hpp"
#include "bench/measure/fixture.hpp"

namespace layoutbench::detail {

/// Whether a group that has had `done` rounds in `seconds` gets another.
bool wants_round(const Group& group, const std::vector<Entry>& entries, const Plan& plan,
                 Index done, double seconds);

}  // namespace layoutbench::detail
