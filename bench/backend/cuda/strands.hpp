#pragma once

#include <span>

#include "bench/backend/strand.hpp"

namespace layoutbench::detail {

/// See `Backend::move_strands`.
void queue_strands(std::span<const Strand> strands, Packing packing, Stream stream);

}  // namespace layoutbench::detail
