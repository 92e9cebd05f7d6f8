#pragma once

#include "bench/measure/cell.hpp"
#include "bench/measure/launcher.hpp"

namespace layoutbench::detail {

/// The library's kernel, or a hand-written twin.
using KernelCode = std::variant<const KernelInfo*, const TwinInfo*>;

MakeTrial kernel_trial(const SharedRig& rig, DataSet data, KernelCode code, Cache cache);

}  // namespace layoutbench::detail
