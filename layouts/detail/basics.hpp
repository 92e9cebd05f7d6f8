#pragma once

#include <cstddef>
#include <cstdint>

/// Marks a function that runs on the host and, under nvcc, on the device.
#ifdef __CUDACC__
#define LAYOUTBENCH_HD __host__ __device__
#else
#define LAYOUTBENCH_HD
#endif

// Without an optimiser, forced inlining would only make the host's code slow to compile.
#if defined(__CUDACC__) || defined(__OPTIMIZE__)
#define LAYOUTBENCH_DETAIL_INLINE LAYOUTBENCH_HD inline __attribute__((always_inline))
#else
#define LAYOUTBENCH_DETAIL_INLINE inline
#endif

#ifdef __CUDA_ARCH__
#define LAYOUTBENCH_DETAIL_UNROLL _Pragma("unroll")
#define LAYOUTBENCH_DETAIL_NO_UNROLL _Pragma("unroll 1")
#else
#define LAYOUTBENCH_DETAIL_UNROLL
#define LAYOUTBENCH_DETAIL_NO_UNROLL
#endif

struct CUstream_st;

namespace layoutbench {

/// Every count, index and size in bytes.
using Index = std::uint64_t;

/// `cudaStream_t`, declared so that host code needs no CUDA header.
using Stream = CUstream_st*;

namespace detail {

/// The widest load or store of one thread.
inline constexpr Index vector_bytes = 16;
/// A line of L1. Every array of a layout that holds all records starts on one.
inline constexpr Index line_bytes = 128;
/// The unit in which L2 and DRAM keep track of data.
inline constexpr Index sector_bytes = 32;
inline constexpr unsigned warp_threads = 32;
/// The most shared memory that a block gets without opting in.
inline constexpr Index shared_limit_bytes = Index{48} * 1024;

LAYOUTBENCH_HD constexpr Index divide_up(Index value, Index unit) {
  return (value + unit - 1) / unit;
}

LAYOUTBENCH_HD constexpr Index round_up(Index value, Index unit) {
  return divide_up(value, unit) * unit;
}

/// The largest power of two that divides `bytes`. Or several values to serve them all.
LAYOUTBENCH_HD constexpr Index alignment_of(Index bytes) { return bytes & (~bytes + 1); }

/// The same, up to the 16 bytes of one access.
LAYOUTBENCH_HD constexpr Index widest_word(Index bytes) {
  return alignment_of(bytes | vector_bytes);
}

/// Bytes from one record in shared memory to the next. At a multiple of 32 the lanes of a warp
/// would share few banks, so those get a spare 16.
LAYOUTBENCH_HD constexpr Index staged_stride(Index stride_bytes) {
  return stride_bytes + (stride_bytes % sector_bytes == 0 ? vector_bytes : 0);
}

/// How many of the values from `first` to before `last` equal `wanted`.
template <class Iterator, class Value>
constexpr Index count_of(Iterator first, Iterator last, Value wanted) {
  Index sum = 0;
  for (; first != last; ++first) {
    sum += *first == wanted ? 1 : 0;
  }
  return sum;
}

template <class... Types>
struct TypeList {};

template <class T>
struct Tag {};

template <class T>
LAYOUTBENCH_HD T untag(Tag<T>);

/// A pointer read from constant or device memory could point anywhere, so the compiler would emit
/// generic loads for it. This restores `ld.global`, and puts all routes on equal terms.
template <class T>
LAYOUTBENCH_DETAIL_INLINE T* in_global_memory(T* pointer) {
#ifdef __CUDA_ARCH__
  __builtin_assume(__isGlobal(pointer));
#endif
  return pointer;
}

}  // namespace detail
}  // namespace layoutbench
