#pragma once

// A body with its arguments, as a kernel that any route can launch.

#include <layoutbench/kernels/body/frame.hpp>
#include <layoutbench/kernels/span.hpp>
#include <layoutbench/layouts/view.hpp>
#include <utility>

namespace layoutbench::detail {

// What the body gets for an argument. A view that a route has read from memory could point anywhere
// for all the compiler knows, which would put that route at a disadvantage.

template <class T>
LAYOUTBENCH_DETAIL_INLINE const T& as_passed(const T& argument) {
  return argument;  // NOLINT(bugprone-return-const-ref-from-parameter): it lies in the frame
}

template <class T>
LAYOUTBENCH_DETAIL_INLINE Span<T> as_passed(const Span<T>& array) {
  return {in_global_memory(array.data()), array.size()};
}

/// One with rows knows already, and may be too large to copy.
template <class Record, class Layout>
LAYOUTBENCH_DETAIL_INLINE decltype(auto) as_passed(const View<Record, Layout>& view) {
  if constexpr (Layout::template View<std::remove_const_t<Record>>::by_rows) {
    return view;
  } else {
    return ViewAccess::in_global(view);
  }
}

template <std::size_t Position, class T>
struct PackSlot {
  T value;
};

template <class Positions, class... Types>
struct Pack;

template <std::size_t... Position, class... Types>
struct Pack<std::index_sequence<Position...>, Types...> : PackSlot<Position, Types>... {
  /// `first` is the index, where the body takes one.
  template <class Body, class... First>
  LAYOUTBENCH_DETAIL_INLINE void pass_to(const Body& body, First... first) const {
    call_with(body, first...,
              as_passed(static_cast<const PackSlot<Position, Types>&>(*this).value)...);
  }

 private:
  /// A body may take `auto&`.
  template <class Body, class... Passed>
  LAYOUTBENCH_DETAIL_INLINE static void call_with(const Body& body, const Passed&... passed) {
    body(passed...);
  }
};

template <class... Types>
using PackOf = Pack<std::index_sequence_for<Types...>, Types...>;

#ifdef __CUDACC_EXTENDED_LAMBDA__
template <class Body>
inline constexpr bool is_device_lambda = __nv_is_extended_device_lambda_closure_type(Body);
template <class Body>
inline constexpr bool is_extended_lambda = is_device_lambda<Body> ||
                                           __nv_is_extended_host_device_lambda_closure_type(Body);
#else
template <class Body>
inline constexpr bool is_device_lambda = false;
template <class Body>
inline constexpr bool is_extended_lambda = false;
#endif

/// Holds an extended lambda. On the host nvcc gives one another type and size than on the device,
/// with the same captures at its start, and the two must agree on a frame.
struct alignas(vector_bytes) LambdaRoom {
  unsigned char bytes[2048];
};

/// With `Indexed`, each thread calls `body(i, arguments...)` for its index below the frame's count.
template <class Body, class Arguments, bool Indexed>
struct CallKernel {
  using Workload = Tag<Body>;
  using View = Arguments;
  using Params = std::conditional_t<is_extended_lambda<Body>, LambdaRoom, Body>;
  using KernelFrame = Frame<View, Params>;

  /// No launch bounds, so that it compiles as a `__global__` function of the user's would.
  static constexpr unsigned threads = 0;
  static constexpr unsigned min_blocks = 0;

#ifdef __CUDACC__
  __device__ __forceinline__ static void run(const Arguments& arguments, const Job<Params>& job) {
    const auto& body = reinterpret_cast<const Body&>(job.params);
    if constexpr (!Indexed) {
      arguments.pass_to(body);
    } else if (const Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x; i < job.sweep.count) {
      arguments.pass_to(body, i);
    }
  }
#endif
};

}  // namespace layoutbench::detail
