#pragma once

namespace layoutbench::detail {

struct BuildInfo {
  const char* version;
  const char* commit;
  const char* compiler;
  const char* compiler_flags;
  const char* build_type;
};

const BuildInfo& build_info();

}  // namespace layoutbench::detail
