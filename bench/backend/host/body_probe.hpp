#pragma once

#include <functional>

namespace layoutbench::detail {

/// Whether `work` calls `exit`. It runs in a child process, so it changes nothing here. That call
/// is all that nvcc leaves of a `__device__` function in the host's code.
bool calls_exit(const std::function<void()>& work);

}  // namespace layoutbench::detail
