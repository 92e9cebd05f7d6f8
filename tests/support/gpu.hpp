#pragma once

#include <gtest/gtest.h>

#ifdef __CUDACC__
inline bool has_gpu() {
  int devices = 0;
  return cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0;
}
#else
inline bool has_gpu() { return false; }
#endif

#define REQUIRE_GPU()              \
  if (!has_gpu()) {                \
    GTEST_SKIP() << "needs a GPU"; \
  }
