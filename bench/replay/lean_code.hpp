#pragma once

#include "bench/replay/gpu.hpp"

namespace layoutbench::detail::replay {

/// Loads rewritten code with no more registers than it needs, where that is many more than `own`,
/// the application's code, has.
///
/// ptxas may fill spare registers with the new arrays' addresses, which it would not do for changed
/// source. Fewer warps then run at once, and a kernel that overflows L1 gains by that alone.
inline std::shared_ptr<LoadedKernel> load_lean(const Gpu& gpu, const AppKernel& kernel,
                                               const std::string& ptx, const Resources& own) {
  constexpr Index step = 8;
  constexpr Index plenty = 32;
  std::shared_ptr<LoadedKernel> loaded = gpu.load(kernel, ptx, 0);
  const Resources free = loaded->resources();
  for (Index limit = round_up(std::max(own.registers, plenty), step);
       free.occupancy < own.occupancy && limit + limit / 4 < free.registers;
       limit += limit / 4 / step * step) {
    if (std::shared_ptr<LoadedKernel> lean = gpu.load(kernel, ptx, limit);
        lean->resources().local_bytes <= free.local_bytes) {
      return lean;
    }
  }
  return loaded;
}

}  // namespace layoutbench::detail::replay
