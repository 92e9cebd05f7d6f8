#pragma once

#include <cstring>
#include <layoutbench/kernels/body/frame.hpp>
#include <layoutbench/kernels/routes/channel.hpp>
#include <layoutbench/layouts/detail/memory/bytes.hpp>
#include <layoutbench/layouts/detail/memory/cuda_memory.hpp>

namespace layoutbench::detail {

/// A frame whose view is elsewhere. The padding puts the job at one offset for any parameters.
struct alignas(16) ViewPointer {
  const void* view;
};

template <class K>
using OuterFrame = Frame<ViewPointer, typename K::Params>;

}  // namespace layoutbench::detail

namespace layoutbench_kernels {

template <class K>
__global__ void __launch_bounds__(K::threads, K::min_blocks)
    route_nested(const layoutbench::detail::OuterFrame<K>* outer) {
  // As bytes: nvcc 13 crashes where it is told the memory of an empty struct.
  const auto* const view =
      layoutbench::detail::in_global_memory(static_cast<const std::byte*>(outer->view.view));
  K::run(*reinterpret_cast<const typename K::View*>(view), outer->job);
}

}  // namespace layoutbench_kernels

namespace layoutbench::detail {

/// A pointer to a device struct that points to the view. The upload is a deep copy, in which the
/// inner pointer must become a device address; a thread then waits for two loads in a row.
struct Nested {
  static constexpr RouteInfo info{.name = "nested", .by_value = false, .stream_safe = true};

  struct DeepChannel : Channel {
    using Channel::Channel;

    Index job_bytes = info().bytes - info().job_offset;
    Bytes view{info().job_offset, DeviceMemory{}};
    Bytes outer{sizeof(ViewPointer) + job_bytes, DeviceMemory{}};
    std::vector<std::byte> outer_on_host = std::vector<std::byte>(outer.size());
    std::byte* pointer = outer.data();

    void upload(Stream stream) override {
      const ViewPointer inner{view.data()};
      std::memcpy(outer_on_host.data(), &inner, sizeof(inner));
      std::memcpy(outer_on_host.data() + sizeof(inner), frame() + info().job_offset, job_bytes);
      LAYOUTBENCH_DETAIL_CUDA(
          cudaMemcpyAsync(view.data(), frame(), view.size(), cudaMemcpyHostToDevice, stream));
      LAYOUTBENCH_DETAIL_CUDA(cudaMemcpyAsync(pointer, outer_on_host.data(), outer.size(),
                                              cudaMemcpyHostToDevice, stream));
    }

    void** arguments() override { return pass(&pointer); }
  };

  template <class K>
  [[gnu::always_inline]] static RouteCode code() {
    return route_code<DeepChannel>(layoutbench_kernels::route_nested<K>);
  }
};

}  // namespace layoutbench::detail
