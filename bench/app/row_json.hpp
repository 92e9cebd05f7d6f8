#pragma once

#include <nlohmann/json_fwd.hpp>

#include "bench/model/row.hpp"

namespace layoutbench::detail {

using Json = nlohmann::ordered_json;

/// An entry of a result's `benchmarks`.
Json row_json(const Row& row);

/// The way back, as far as a resumed run needs it: the family, the workload and the outcome.
Row row_outline(const Json& json);

}  // namespace layoutbench::detail
