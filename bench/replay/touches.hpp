#pragma once

#include "bench/ptx/learn.hpp"
#include "bench/replay/application.hpp"

namespace layoutbench::detail::replay {

/// Fewer are a table or a kernel's parameters, which stay in a cache in any layout.
inline constexpr Index fewest_records = 128;

/// What an allocation with no name is called.
inline std::string numbered(Index instance) { return "array" + std::to_string(instance + 1); }

/// What the replayed kernels did to one allocation, or to several.
struct Touches {
  std::vector<ptx::Access> accesses{};
  /// Those of the kernels that count.
  std::vector<ptx::Access> telling{};
  /// Each with whether it writes there.
  std::set<std::pair<const AppKernel*, bool>> kernels{};
  Index bytes = 0;
  /// Whether it is one of many blocks, or an instruction takes a block of its bytes.
  bool is_in_blocks = false;

  void add(const Touches& more) {
    accesses.insert(accesses.end(), more.accesses.begin(), more.accesses.end());
    telling.insert(telling.end(), more.telling.begin(), more.telling.end());
    kernels.insert(more.kernels.begin(), more.kernels.end());
    bytes = std::max(bytes, more.bytes);
    is_in_blocks = is_in_blocks || more.is_in_blocks;
  }
};

/// Allocations that must have one layout.
struct Touched {
  std::set<Index> instances;
  Touches touches;
  /// The debugging information that all of them agree on.
  ArrayNames names;
};

}  // namespace layoutbench::detail::replay
