#pragma once

namespace layoutbench::detail {

struct BuildInfo {
  const char* version;
  const char* commit;
  const char* build_type;
};

const BuildInfo& build_info();

/// What compiled the workloads. These answer for the library's own build, unless the program brings
/// its own definitions, as the one for a user's file does.
const char* workload_compiler();
const char* workload_flags();

}  // namespace layoutbench::detail
