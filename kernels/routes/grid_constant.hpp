#pragma once

#include <layoutbench/kernels/routes/channel.hpp>

namespace layoutbench_kernels {

template <class K>
__global__ void __launch_bounds__(K::threads, K::min_blocks)
    route_grid_constant(const __grid_constant__ typename K::KernelFrame frame) {
  K::run(frame.view, frame.job);
}

}  // namespace layoutbench_kernels

namespace layoutbench::detail {

/// An argument that promises never to change, so that its address can be taken without a copy.
struct GridConstant {
  static constexpr RouteInfo info{
      .name = "grid_constant", .by_value = true, .stream_safe = true, .uploads = false};

  template <class K>
  [[gnu::always_inline]] static RouteCode code() {
    if constexpr (sizeof(typename K::KernelFrame) > argument_limit_bytes) {
      return ruled_out(past_argument_limit);
    } else {
      return route_code<Channel>(layoutbench_kernels::route_grid_constant<K>);
    }
  }
};

}  // namespace layoutbench::detail
