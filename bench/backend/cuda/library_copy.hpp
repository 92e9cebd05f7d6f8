#pragma once

#include "bench/backend/backend.hpp"

namespace layoutbench::detail {

/// What `layoutbench::copy` does, for code that nvcc does not compile.
void library_copy(End from, End to, Index count, Stream stream);

}  // namespace layoutbench::detail
