// NVIDIA's Sanitizer API calls this before each global access of a patched kernel.

#include "bench/backend/cuda/patch_data.hpp"

using layoutbench::detail::RecordingPlan;

namespace {

struct WarpAccess {
  std::uint64_t block;
  std::uint64_t warp;
  unsigned lane;
  unsigned lanes;
  std::uint64_t address;
  unsigned bytes;
  unsigned operation;

  [[nodiscard]] __device__ bool leads(unsigned among) const {
    return (among & ((1U << lane) - 1)) == 0;
  }
};

__device__ __forceinline__ void count_access(const RecordingPlan& plan, const WarpAccess& access) {
  unsigned range = 0;
  for (unsigned end = plan.range_count; range < end;) {
    const unsigned middle = (range + end) / 2;
    if (plan.ranges[middle].end <= access.address) {
      range = middle + 1;
    } else {
      end = middle;
    }
  }
  if (range < plan.range_count && access.address < plan.ranges[range].start) {
    range = plan.range_count;
  }
  const unsigned counters = 3 * (plan.range_count + 1) + 1;
  unsigned long long* const totals = plan.totals + access.block % RecordingPlan::copies * counters;
#if __CUDA_ARCH__ >= 700
  const unsigned alike = __match_any_sync(access.lanes, range);
#else
  const unsigned alike = 1U << access.lane;
#endif
  if (access.leads(alike)) {
    atomicAdd(&totals[3 * range + access.operation], __popc(alike) * access.bytes);
  }
  if (access.leads(access.lanes)) {
    atomicAdd(&totals[counters - 1], 1);
  }
}

__device__ __forceinline__ void keep_access(RecordingPlan& plan, const WarpAccess& access) {
  bool sampled = false;
  for (const std::uint64_t first : plan.first_warps) {
    sampled |= access.warp - first < plan.stretch_warps;
  }
  if (!sampled) {
    return;
  }
  unsigned place = plan.capacity;
  if (access.leads(access.lanes) && plan.asked < plan.capacity) {
    place = atomicAdd(&plan.asked, 1);
  }
  place = __shfl_sync(access.lanes, place, __ffs(static_cast<int>(access.lanes)) - 1);
  if (place < plan.capacity) {
    auto& request = plan.requests[place];
    request.addresses[access.lane] = access.address;
    request.warp = access.warp;
    request.lanes = access.lanes;
    request.bytes = access.bytes;
    request.operation = access.operation;
  }
}

}  // namespace

/// A `SanitizerCallbackMemoryAccess`. Of the flags, 1 reads, 2 writes and 8 is a prefetch.
extern "C" __device__ __noinline__ int layoutbench_on_access(void* data, std::uint64_t /*pc*/,
                                                             void* address, unsigned bytes,
                                                             unsigned flags,
                                                             const void* /*value*/) {
  const unsigned lanes = __activemask();
  auto* const plan = static_cast<RecordingPlan*>(data);
  if (plan == nullptr || (flags & 3U) == 0 || (flags & 8U) != 0) {
    return 0;
  }
  const std::uint64_t block =
      (std::uint64_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned block_warps = (blockDim.x * blockDim.y * blockDim.z + 31) / 32;
  const WarpAccess access{block,           block * block_warps + thread / 32,        thread % 32,
                          lanes,           reinterpret_cast<std::uint64_t>(address), bytes,
                          (flags & 3U) - 1};
  if (plan->totals != nullptr) {
    count_access(*plan, access);
  } else {
    keep_access(*plan, access);
  }
  // The lanes go on together, as they would have without this call.
  __syncwarp(lanes);
  return 0;
}
