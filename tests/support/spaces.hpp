#pragma once

#include <layoutbench/layouts.hpp>

#include "tests/support/gpu.hpp"

/// A typed suite that runs one body on the host and, where there is a GPU, on the device.
template <class Space>
class OnSpace : public testing::Test {
  void SetUp() override {
    if (Space::on_device) {
      REQUIRE_GPU();
    }
  }
};

#ifdef __CUDACC__
using Spaces = testing::Types<layoutbench::Host, layoutbench::Device>;
#else
using Spaces = testing::Types<layoutbench::Host>;
#endif

/// The message of the `layoutbench::Error` that `action` throws; empty if it throws none.
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const layoutbench::Error& error) {
    return error.what();
  }
  return "";
}
