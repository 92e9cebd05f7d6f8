#pragma once

// Two compilations of a body may round differently, and near a threshold that flips an integer or a
// branch. A function that runs on single records can show that a wrong-looking value came about so.

#include "bench/check/record_runner.hpp"
#include "bench/check/tolerance.hpp"

namespace layoutbench::detail {

/// Finds the values in `got` that lie outside their tolerance, and replaces those that rounding
/// explains with the expected ones. Returns the first that it does not explain. The batches start
/// at the index `first`.
std::optional<Miss> forgive_flips(RecordRunner& runner, Index first, const Batch& before,
                                  const Batch& expected, Batch& got);

}  // namespace layoutbench::detail
