#pragma once

#include <layoutbench/layouts/detail/memory/cuda_handles.hpp>
#include <layoutbench/layouts/detail/memory/storage.hpp>

namespace layoutbench::detail {

inline Index free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  LAYOUTBENCH_DETAIL_CUDA(cudaMemGetInfo(&free, &total));
  return free;
}

class DeviceMemory final : public Memory {
 public:
  /// Bytes that are not set, for which no stream is waited for.
  static Allocation reserve(Index bytes) {
    Region region{bytes};
    return reserve(region);
  }

  [[nodiscard]] Allocation allocate(Region& region, std::byte fill) const override {
    Allocation allocation = reserve(region);
    LAYOUTBENCH_DETAIL_CUDA(cudaMemsetAsync(region.base, static_cast<int>(fill),
                                            region.rows * region.pitch_bytes, cudaStreamPerThread));
    LAYOUTBENCH_DETAIL_CUDA(cudaStreamSynchronize(cudaStreamPerThread));
    return allocation;
  }

  void write(void* to, const void* from, Index bytes) const override {
    // cudaMemcpy may return while pageable bytes are still on their way.
    LAYOUTBENCH_DETAIL_CUDA(
        cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, cudaStreamPerThread));
    LAYOUTBENCH_DETAIL_CUDA(cudaStreamSynchronize(cudaStreamPerThread));
  }

 private:
  static Allocation reserve(Region& region) {
    if (region.pitched && region.row_bytes > device_attribute(cudaDevAttrMaxPitch)) {
      throw TooLarge("a row of " + std::to_string(region.row_bytes) +
                     " bytes passes the device's pitch limit of " +
                     std::to_string(device_attribute(cudaDevAttrMaxPitch)) + " bytes");
    }
    void* memory = nullptr;
    std::size_t pitch_bytes = region.row_bytes;
    const cudaError_t allocating =
        region.pitched ? cudaMallocPitch(&memory, &pitch_bytes, region.row_bytes, region.rows)
                       : cudaMalloc(&memory, region.rows * region.row_bytes);
    if (allocating == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      throw TooLarge("needs " + std::to_string(region.rows * region.row_bytes) +
                     " bytes of device memory, and " + std::to_string(free_device_bytes()) +
                     " are free");
    }
    LAYOUTBENCH_DETAIL_CUDA(allocating);
    region.base = static_cast<std::byte*>(memory);
    region.pitch_bytes = pitch_bytes;
    return {memory, [](void* owned) { cudaFree(owned); }};
  }
};

class PinnedMemory final : public HostMemory {
  [[nodiscard]] Allocation reserve(Index bytes) const override {
    void* memory = nullptr;
    const cudaError_t pinning = cudaMallocHost(&memory, bytes);
    if (pinning == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      throw TooLarge("cannot pin " + std::to_string(bytes) + " bytes of host memory");
    }
    LAYOUTBENCH_DETAIL_CUDA(pinning);
    return {memory, [](void* owned) { cudaFreeHost(owned); }};
  }
};

}  // namespace layoutbench::detail
