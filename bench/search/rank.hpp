#pragma once

// What the library answers to a search about layouts that nobody has compiled yet: their names,
// their C++ types, and their costs by replay. It needs no GPU and no compiler.

#include <filesystem>

namespace layoutbench::detail {

/// Answers a request of python/layoutbench/search/compiled/library.py with a JSON list. For the
/// proposals under `describe` it has the layouts. For `candidates` it has their costs in ns, in
/// order, and as many as there was time for.
void rank_candidates(const std::filesystem::path& request, const std::filesystem::path& answer);

}  // namespace layoutbench::detail
