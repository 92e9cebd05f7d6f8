#pragma once

#include <atomic>
#include <layoutbench/layouts/detail/basics.hpp>
#include <type_traits>

namespace layoutbench {

/// CUDA's `atomicAdd`, for code that also runs on the host. It returns the value that was there.
template <class T>
LAYOUTBENCH_DETAIL_INLINE T atomic_add(T* address, std::type_identity_t<T> value) {
  static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                "atomic_add takes the address of a float, a double or an integer of 4 or 8 bytes");
#ifdef __CUDA_ARCH__
  // CUDA adds 64-bit integers under this one name.
  using Word = std::conditional_t<std::is_integral_v<T> && sizeof(T) == 8, unsigned long long, T>;
  return static_cast<T>(atomicAdd(reinterpret_cast<Word*>(address), static_cast<Word>(value)));
#else
  return std::atomic_ref<T>(*address).fetch_add(value, std::memory_order_relaxed);
#endif
}

}  // namespace layoutbench
