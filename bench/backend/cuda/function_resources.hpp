#pragma once

// What a compiled kernel takes, for one that only the driver knows.

#include <cuda.h>

#include <layoutbench/bench/model/variant.hpp>
#include <layoutbench/layouts/detail/memory/cuda_handles.hpp>

#include "bench/backend/cuda/driver.hpp"

namespace layoutbench::detail {

inline Index function_attribute(CUfunction function, CUfunction_attribute which) {
  int value = 0;
  call_driver("cuFuncGetAttribute", &value, which, function);
  return static_cast<Index>(value);
}

inline Resources function_resources(CUfunction function, Index threads,
                                    Index dynamic_shared_bytes) {
  int blocks = 0;
  call_driver("cuOccupancyMaxActiveBlocksPerMultiprocessor", &blocks, function,
              static_cast<int>(threads), dynamic_shared_bytes);
  const Index most_threads = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  return {function_attribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS),
          function_attribute(function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
          function_attribute(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
          static_cast<double>(blocks * threads) / static_cast<double>(most_threads)};
}

}  // namespace layoutbench::detail
