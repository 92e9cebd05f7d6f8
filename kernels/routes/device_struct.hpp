#pragma once

#include <layoutbench/kernels/routes/channel.hpp>
#include <layoutbench/layouts/detail/memory/bytes.hpp>
#include <layoutbench/layouts/detail/memory/cuda_memory.hpp>

namespace layoutbench_kernels {

template <class K>
__global__ void __launch_bounds__(K::threads, K::min_blocks)
    route_device_struct(const typename K::KernelFrame* frame) {
  K::run(frame->view, frame->job);
}

}  // namespace layoutbench_kernels

namespace layoutbench::detail {

/// A pointer to a struct in device memory. It has no limit of size and serves lanes that read
/// different entries at once; every thread waits for its pointers before it can ask for data.
struct DeviceStruct {
  static constexpr RouteInfo info{.name = "device_struct", .by_value = false, .stream_safe = true};

  struct StructChannel : Channel {
    using Channel::Channel;

    Bytes on_device{info().bytes, DeviceMemory{}};
    std::byte* pointer = on_device.data();

    void upload(Stream stream) override {
      LAYOUTBENCH_DETAIL_CUDA(
          cudaMemcpyAsync(pointer, frame(), info().bytes, cudaMemcpyHostToDevice, stream));
    }

    void** arguments() override { return pass(&pointer); }
  };

  template <class K>
  [[gnu::always_inline]] static RouteCode code() {
    return route_code<StructChannel>(layoutbench_kernels::route_device_struct<K>);
  }
};

}  // namespace layoutbench::detail
