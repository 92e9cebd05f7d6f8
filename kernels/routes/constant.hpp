#pragma once

#include <layoutbench/kernels/routes/channel.hpp>
#include <layoutbench/layouts/detail/memory/cuda_handles.hpp>

namespace layoutbench::detail {

// A compiled file has 64 KiB of constant memory, and a variable for each frame type would soon pass
// that. So all kernels of a file share two slots, of which the large one exists only if it is used.
// They are static, and not in an unnamed namespace, which nvcc confuses with the user's own.
inline constexpr Index small_slot_bytes = 3 * 1024;
inline constexpr Index large_slot_bytes = 61 * 1024;

template <Index Bytes>
static __constant__ Raw<uint4, Bytes> constant_slot;

}  // namespace layoutbench::detail

namespace layoutbench_kernels {

template <class K, layoutbench::Index Bytes>
static __global__ void __launch_bounds__(K::threads, K::min_blocks) route_constant() {
  const auto& frame =
      reinterpret_cast<const typename K::KernelFrame&>(layoutbench::detail::constant_slot<Bytes>);
  K::run(frame.view, frame.job);
}

}  // namespace layoutbench_kernels

namespace layoutbench::detail {

template <Index Bytes>
static void upload_constant(const std::byte* frame, Index bytes, Stream stream) {
  LAYOUTBENCH_DETAIL_CUDA(cudaMemcpyToSymbolAsync(constant_slot<Bytes>, frame, bytes, 0,
                                                  cudaMemcpyHostToDevice, stream));
}

/// A `__constant__` struct. Set once, it costs a launch nothing, whatever its size. Lanes that read
/// different entries take turns, and all streams share the one copy.
struct Constant {
  static constexpr RouteInfo info{.name = "constant", .by_value = false, .stream_safe = false};

  template <class K>
  [[gnu::always_inline]] static RouteCode code() {
    constexpr Index bytes = sizeof(typename K::KernelFrame);
    if constexpr (bytes > large_slot_bytes) {
      return ruled_out(
          "view and parameters take {} bytes, and the slot in constant memory holds 62,464");
    } else {
      constexpr Index slot = bytes > small_slot_bytes ? large_slot_bytes : small_slot_bytes;
      return variable_code<upload_constant<slot>>(layoutbench_kernels::route_constant<K, slot>);
    }
  }
};

}  // namespace layoutbench::detail
