#include "bench/backend/cuda/monitor.hpp"

#include <layoutbench/layouts/detail/memory/cuda_handles.hpp>

namespace layoutbench::detail {

Monitor::Monitor(int device) {
  char bus_id[32] = {};
  LAYOUTBENCH_DETAIL_CUDA(cudaDeviceGetPCIBusId(bus_id, sizeof(bus_id), device));
  if (nvml_.call("nvmlInit_v2")) {
    nvml_.call("nvmlDeviceGetHandleByPciBusId_v2", static_cast<const char*>(bus_id), &device_);
  }
}

std::vector<std::string> Monitor::flags() const {
  std::vector<std::string> flags;
  if (device_ == nullptr) {
    return flags;
  }
  // nvmlClocksThrottleReason: power cap, hardware slowdown, both thermal ones, and the power brake.
  constexpr unsigned long long slowing = 0x4U | 0x8U | 0x20U | 0x40U | 0x80U;
  unsigned long long reasons = 0;
  nvml_.call("nvmlDeviceGetCurrentClocksThrottleReasons", device_, &reasons);
  if ((reasons & slowing) != 0) {
    flags.emplace_back("throttled");
  }
  // With no room for the list, the call fails and gives its length.
  unsigned processes = 0;
  nvml_.call("nvmlDeviceGetComputeRunningProcesses_v3", device_, &processes,
             static_cast<void*>(nullptr));
  if (processes > 1) {
    flags.emplace_back("shared_gpu");
  }
  return flags;
}

}  // namespace layoutbench::detail
