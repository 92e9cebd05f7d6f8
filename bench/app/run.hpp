#pragma once

#include "bench/app/options.hpp"
#include "bench/backend/recovery.hpp"

namespace layoutbench::detail {

/// Measures what the options select into the file `journal`, and returns the exit status. After a
/// crash it goes on from that file, and `argv` starts the program again after the next one.
int run_plan(Options options, const char* const* argv, const std::string& journal,
             const std::optional<Crash>& crash);

}  // namespace layoutbench::detail
