#pragma once

// The product of all layouts and routes is too large to time. So a preset starts with a few cells,
// and first estimates of their times decide which others join them. See `Coverage`.

#include "bench/measure/cell.hpp"

namespace layoutbench::detail {

/// `aos` or `soa`.
bool is_main_layout(std::string_view layout);

/// For `Coverage::brief`. Whether a cell might be the fastest of all: its route has beaten the main
/// route in some layout and come near the best there, or its layout has beaten the main layouts.
bool might_win(const Cell& cell, std::span<const Estimate> estimates);

/// For `Coverage::descent`. Whether a cell differs from the best so far in one record type, or in
/// the route.
bool is_next_to_best(const Cell& cell, std::span<const Estimate> estimates);

}  // namespace layoutbench::detail
