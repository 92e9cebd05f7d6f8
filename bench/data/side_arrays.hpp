#pragma once

#include <layoutbench/layouts/detail/memory/bytes.hpp>

#include "bench/backend/backend.hpp"

namespace layoutbench::detail {

/// The backend's copies of the arrays that `Setup::allocate` has given out.
struct SideArrays {
  SideArrays() = default;
  /// Also points each `Array` in `owner`, the parameters or the program, to its copy.
  SideArrays(Backend& backend, const Setup& setup, std::span<std::byte> owner);

  std::vector<Bytes> copies;
  /// The size of all arrays together.
  Index bytes = 0;
};

}  // namespace layoutbench::detail
