#pragma once

// Compares collections whose order is free.

#include "bench/check/elements.hpp"

namespace layoutbench::detail {

/// Pairs each expected element with one of its own in `got` that passes the rules. It holds both
/// collections on the host.
std::optional<Mismatch> match_any_order(Backend& backend, const Mapping& got,
                                        const Mapping& expected, std::span<const Rule> rules);

}  // namespace layoutbench::detail
