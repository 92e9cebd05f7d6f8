#pragma once

// Whether code that nvcc has compiled can run on the host. Nothing in its type tells, so it is
// tried.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace layoutbench::detail {

/// Notes the host's stand-in for one of the user's `__constant__` or `__device__` variables. It
/// stays zero, whatever the program sends to the device.
void note_device_variable(std::span<std::byte> stand_in);

inline constexpr const char* device_code_obstacle =
    "the body is __device__ code, and the host backend has no GPU";

/// Why `work` cannot run on the host, or null. It returns a digest of what it has made, and runs in
/// child processes, so it changes nothing here.
const char* host_obstacle(const std::function<std::uint64_t()>& work);

}  // namespace layoutbench::detail
