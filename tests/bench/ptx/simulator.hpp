#pragma once

// Runs PTX on the host, so that a rewritten kernel can be set beside its original with no GPU. A
// block is one warp, and all state spaces share one range of addresses.

#include <string>
#include <vector>

#include "sparse_memory.hpp"

namespace simulated {

struct Launch {
  std::string kernel;
  Index blocks = 1;
  Index lanes = 32;
  /// A word for each parameter.
  std::vector<Word> arguments{};
  /// The words of `__constant__` and `__device__` variables, by name.
  std::map<std::string, std::vector<Word>> variables{};
};

/// Throws `Error` at an access that is out of bounds or not aligned.
void simulate(const std::string& ptx, const Launch& launch, SparseMemory& memory);

}  // namespace simulated
