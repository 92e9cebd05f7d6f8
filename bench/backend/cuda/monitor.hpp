#pragma once

#include <vector>

#include "bench/backend/cuda/shared_library.hpp"

namespace layoutbench::detail {

/// Asks the driver's NVML library, where there is one, what may spoil a measurement.
class Monitor {
 public:
  explicit Monitor(int device);

  /// Any of `throttled` and `shared_gpu`.
  [[nodiscard]] std::vector<std::string> flags() const;

 private:
  SharedLibrary nvml_{"libnvidia-ml.so.1"};
  void* device_ = nullptr;
};

}  // namespace layoutbench::detail
