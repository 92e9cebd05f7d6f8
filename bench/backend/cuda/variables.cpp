// nvcc's code registers each `__constant__` and `__device__` variable before `main`. The linker
// sends those calls here first, so that the host backend learns which variables it must not read.

#include <string_view>

#include "bench/backend/host/body_probe.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

extern std::byte __bss_start[], _end[];

void __real___cudaRegisterVar(void** module, std::byte* on_host, char* on_device, const char* name,
                              int is_extern, std::size_t bytes, int is_constant, int is_global);

void __wrap___cudaRegisterVar(void** module, std::byte* on_host, char* on_device, const char* name,
                              int is_extern, std::size_t bytes, int is_constant, int is_global) {
  // A variable that is const keeps its value on the host, and so lies elsewhere.
  const bool stays_zero = std::less_equal{}(+__bss_start, on_host) && std::less{}(on_host, +_end);
  if (stays_zero && std::string_view(name).find("11layoutbench6detail") == std::string_view::npos) {
    layoutbench::detail::note_device_variable({on_host, bytes});
  }
  __real___cudaRegisterVar(module, on_host, on_device, name, is_extern, bytes, is_constant,
                           is_global);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
