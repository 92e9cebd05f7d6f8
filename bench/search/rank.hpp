#pragma once

// What proposed layouts would cost, by replay. It needs no GPU and no compiler.

#include <filesystem>

namespace layoutbench::detail {

/// Answers a request of python/layoutbench/search/replay.py with a JSON list: the candidates'
/// costs in ns, in order, and as many as there was time for.
void rank_candidates(const std::filesystem::path& request, const std::filesystem::path& answer);

}  // namespace layoutbench::detail
