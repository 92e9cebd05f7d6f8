#pragma once

// Compares collections whose order is free.

#include "bench/check/elements.hpp"

namespace layoutbench::detail {

/// Equal for collections with the same elements in any order. It covers the lanes of the rules.
std::uint64_t order_free_digest(Backend& backend, const Mapping& collection,
                                std::span<const Rule> rules);

/// Pairs each expected element with one of its own in `got` that passes the rules. It holds both
/// collections on the host.
std::optional<Mismatch> match_any_order(Backend& backend, const Mapping& got,
                                        const Mapping& expected, std::span<const Rule> rules);

}  // namespace layoutbench::detail
