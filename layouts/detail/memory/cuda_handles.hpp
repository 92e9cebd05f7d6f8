#pragma once

#include <cuda_runtime_api.h>

#include <layoutbench/layouts/detail/basics.hpp>
#include <layoutbench/layouts/detail/memory/unique.hpp>
#include <layoutbench/layouts/error.hpp>
#include <string>
#include <string_view>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error "layoutbench needs sm_70 or later; pass -arch=native or -arch=sm_70"
#endif

/// The one way to check a CUDA call. It throws with the call and its place.
#define LAYOUTBENCH_DETAIL_CUDA(...) \
  ::layoutbench::detail::check_cuda(__VA_ARGS__, #__VA_ARGS__, __FILE__, __LINE__)

/// Marks each function from the one that names a kernel to the one that launches it. Every shared
/// library has a CUDA runtime of its own, which knows only that library's kernels, and the dynamic
/// linker would bind all of them to the first one's functions.
#define LAYOUTBENCH_DETAIL_OWN_RUNTIME __attribute__((visibility("hidden")))

namespace layoutbench::detail {

[[noreturn]] __attribute__((cold, noinline)) inline void throw_cuda_error(cudaError_t status,
                                                                          std::string_view call,
                                                                          std::string_view file,
                                                                          int line) {
  // The runtime would report the error once more, from the next launch.
  cudaGetLastError();
  throw Error(std::string(cudaGetErrorString(status)) + " (" + cudaGetErrorName(status) + ") in " +
              std::string(call.substr(0, call.find('('))) + " at " +
              std::string(file.substr(file.rfind('/') + 1)) + ":" + std::to_string(line));
}

inline void check_cuda(cudaError_t status, std::string_view call, std::string_view file, int line) {
  if (status != cudaSuccess) {
    throw_cuda_error(status, call, file, line);
  }
}

/// Ignores the status: after a lost context, or at exit, there is nothing left to release.
template <auto Destroy>
struct Destroyer {
  template <class Handle>
  void operator()(Handle handle) const {
    Destroy(handle);
  }
};

template <class Handle, auto Destroy>
using Owned = Unique<Handle, Destroyer<Destroy>>;

using OwnedStream = Owned<cudaStream_t, cudaStreamDestroy>;
using OwnedEvent = Owned<cudaEvent_t, cudaEventDestroy>;

inline OwnedStream make_stream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = nullptr;
  LAYOUTBENCH_DETAIL_CUDA(cudaStreamCreateWithFlags(&stream, flags));
  return OwnedStream(stream);
}

inline OwnedEvent make_event(unsigned flags = cudaEventDisableTiming) {
  cudaEvent_t event = nullptr;
  LAYOUTBENCH_DETAIL_CUDA(cudaEventCreateWithFlags(&event, flags));
  return OwnedEvent(event);
}

inline int device_count() {
  int count = 0;
  LAYOUTBENCH_DETAIL_CUDA(cudaGetDeviceCount(&count));
  return count;
}

inline int current_device() {
  int device = 0;
  LAYOUTBENCH_DETAIL_CUDA(cudaGetDevice(&device));
  return device;
}

inline Index device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  LAYOUTBENCH_DETAIL_CUDA(cudaDeviceGetAttribute(&value, attribute, current_device()));
  return static_cast<Index>(value);
}

inline bool is_capturing(Stream stream) {
  cudaStreamCaptureStatus status{};
  LAYOUTBENCH_DETAIL_CUDA(cudaStreamIsCapturing(stream, &status));
  return status != cudaStreamCaptureStatusNone;
}

/// While this lives, the thread may allocate and wait without spoiling the capture of another
/// stream.
class BesideCaptures {
 public:
  BesideCaptures() { LAYOUTBENCH_DETAIL_CUDA(cudaThreadExchangeStreamCaptureMode(&mode_)); }
  BesideCaptures(const BesideCaptures&) = delete;
  BesideCaptures& operator=(const BesideCaptures&) = delete;
  ~BesideCaptures() { cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

/// Waits for `stream`, since the host is about to do `work` on data that it may still be moving.
inline void wait_for(Stream stream, const char* work) {
  if (is_capturing(stream)) {
    throw Error(std::string(work) + " runs on the host, so a CUDA graph cannot hold it; do it " +
                "outside the capture, or copy between pinned and device memory");
  }
  const BesideCaptures beside_captures;
  LAYOUTBENCH_DETAIL_CUDA(cudaStreamSynchronize(stream));
}

inline unsigned block_count(Index blocks) {
  constexpr Index max_blocks = (Index{1} << 31U) - 1;
  if (blocks > max_blocks) {
    throw TooLarge(std::to_string(blocks) + " blocks are more than a launch can have, 2^31 - 1");
  }
  return static_cast<unsigned>(blocks);
}

/// Tells streams apart. A handle does not: each thread's own default stream has the same.
inline unsigned long long stream_id(Stream stream) {
  unsigned long long id = 0;
  LAYOUTBENCH_DETAIL_CUDA(cudaStreamGetId(stream, &id));
  return id;
}

/// What stands between `<<<` and `>>>`.
struct Grid {
  dim3 blocks;
  dim3 threads;
  Index shared_bytes;
  Stream stream;
};

LAYOUTBENCH_DETAIL_OWN_RUNTIME inline void launch_grid(const void* kernel, const Grid& grid,
                                                       void** arguments) {
  if (grid.shared_bytes > 0) {
    cudaFuncAttributes own{};
    LAYOUTBENCH_DETAIL_CUDA(cudaFuncGetAttributes(&own, kernel));
    // The limit belongs to the kernel, which another thread may launch, so it only ever gets the
    // highest value.
    if (grid.shared_bytes > static_cast<Index>(own.maxDynamicSharedSizeBytes)) {
      const Index most = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
      LAYOUTBENCH_DETAIL_CUDA(cudaFuncSetAttribute(kernel,
                                                   cudaFuncAttributeMaxDynamicSharedMemorySize,
                                                   static_cast<int>(most - own.sharedSizeBytes)));
    }
  }
  LAYOUTBENCH_DETAIL_CUDA(cudaLaunchKernel(kernel, grid.blocks, grid.threads, arguments,
                                           grid.shared_bytes, grid.stream));
}

LAYOUTBENCH_DETAIL_OWN_RUNTIME inline void launch_kernel(const void* kernel, Index blocks,
                                                         unsigned threads, void** arguments,
                                                         Stream stream, Index shared_bytes = 0) {
  if (blocks > 0) {
    launch_grid(kernel, {block_count(blocks), threads, shared_bytes, stream}, arguments);
  }
}

/// The same, with the arguments checked against the kernel's parameters.
template <class... Parameters>
void launch(void (*kernel)(Parameters...), Index blocks, unsigned threads, Stream stream,
            std::type_identity_t<Parameters>... arguments) {
  void* pointers[] = {&arguments..., nullptr};
  launch_kernel(reinterpret_cast<const void*>(kernel), blocks, threads, pointers, stream);
}

}  // namespace layoutbench::detail
