#pragma once

#include <layoutbench/kernels/routes/channel.hpp>
#include <layoutbench/layouts/detail/memory/cuda_handles.hpp>

namespace layoutbench::detail {

/// Sets a `__device__` variable. The variable's type gives both the value's type and the size, so a
/// pointer cannot be sent to a struct, nor a `size_t` pitch as four bytes.
template <class T>
void set_symbol(T& symbol, const std::type_identity_t<T>& value, Stream stream) {
  LAYOUTBENCH_DETAIL_CUDA(
      cudaMemcpyToSymbolAsync(symbol, &value, sizeof(T), 0, cudaMemcpyHostToDevice, stream));
}

// Without relocatable device code a variable belongs to its file, and so does all that names it.
template <class KernelFrame>
static __device__ Raw<KernelFrame> frame_symbol;

}  // namespace layoutbench::detail

namespace layoutbench_kernels {

template <class K>
static __global__ void __launch_bounds__(K::threads, K::min_blocks) route_symbol() {
  using KernelFrame = typename K::KernelFrame;
  const auto& frame =
      reinterpret_cast<const KernelFrame&>(layoutbench::detail::frame_symbol<KernelFrame>);
  K::run(frame.view, frame.job);
}

}  // namespace layoutbench_kernels

namespace layoutbench::detail {

template <class KernelFrame>
static void upload_symbol(const std::byte* frame, Index /*bytes*/, Stream stream) {
  set_symbol(frame_symbol<KernelFrame>, *reinterpret_cast<const Raw<KernelFrame>*>(frame), stream);
}

/// Pointers, pitches, count and parameters in `__device__` memory, and a kernel with no arguments.
/// Every thread waits for its pointers before it can ask for data, and all streams share them.
struct Symbol {
  static constexpr RouteInfo info{.name = "symbol", .by_value = false, .stream_safe = false};

  template <class K>
  [[gnu::always_inline]] static RouteCode code() {
    return variable_code<upload_symbol<typename K::KernelFrame>>(
        layoutbench_kernels::route_symbol<K>);
  }
};

}  // namespace layoutbench::detail
