#pragma once

// The `context` of a result: what was measured, on what, and with which build.

#include "bench/app/options.hpp"
#include "bench/app/result_file.hpp"

namespace layoutbench::detail {

inline constexpr int schema_version = 1;

/// Fills the context of a new run. Throws `UsageError` if a user's pair would replace a field.
void start_context(ResultFile& file, const Options& options, const DeviceInfo& device);

void mark_complete(ResultFile& file);

/// The plan of the run in the file. Throws `UsageError` if the options ask for another.
Plan resumed_plan(ResultFile& file, const Options& options);

/// Throws `UsageError` if the file's times come from another GPU or another build.
void require_same_machine(ResultFile& file, const DeviceInfo& device);

}  // namespace layoutbench::detail
