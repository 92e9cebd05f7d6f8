#pragma once

#include "bench/backend/device.hpp"

namespace layoutbench::detail {

/// Makes a GPU the current one. Nothing, with the reason in `absence`, if the machine has none; an
/// `Error` that names the fix if it has one that this program cannot use.
std::optional<DeviceInfo> open_gpu(int device, std::string& absence);

}  // namespace layoutbench::detail
