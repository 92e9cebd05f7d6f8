#include "bench/backend/cuda/timer.hpp"

#include <cstdio>
#include <layoutbench/layouts/detail/memory/cuda_memory.hpp>

#include "bench/backend/cuda/inspect.hpp"

namespace layoutbench::detail {

Timer::Timer(Stream stream, Index l2_bytes, bool plain)
    : stream_(stream),
      plain_(plain),
      flush_(plain ? Bytes() : Bytes(2 * l2_bytes, DeviceMemory{})),
      gate_(sizeof(GateState), PinnedMemory{}) {}

double Timer::time(const Work& work, Cache cache) {
  constexpr Index timeout_nanoseconds = 100000000;
  auto* const gate = reinterpret_cast<GateState*>(gate_.data());
  const bool gated = !plain_ && !ungated();
  if (cache == Cache::cold && !plain_) {
    // Writing leaves L2 full of dirty lines. The kernel pays for those in place of the ones that it
    // leaves behind itself, which a flush that only reads would let it write for free.
    LAYOUTBENCH_DETAIL_CUDA(cudaMemsetAsync(flush_.data(), 1, flush_.size(), stream_));
  }
  gate->open = 0;
  gate->timed_out = 0;
  if (gated) {
    queue_gate(gate, timeout_nanoseconds, stream_);
  }
  LAYOUTBENCH_DETAIL_CUDA(cudaEventRecord(start_.get(), stream_));
  work();
  LAYOUTBENCH_DETAIL_CUDA(cudaEventRecord(stop_.get(), stream_));
  gate->open = 1;
  LAYOUTBENCH_DETAIL_CUDA(cudaEventSynchronize(stop_.get()));

  if (gated && gate->timed_out != 0) {
    if (++timeouts_ == most_timeouts) {
      std::fputs(
          "The gate is off for this group, because its work waits for the device (a blocking call, "
          "CUDA_LAUNCH_BLOCKING or a profiler). Its times include the launch, and are flagged.\n",
          stderr);
    }
    return time(work, cache);
  }
  timeouts_ = gated ? 0 : timeouts_;
  float milliseconds = 0;
  LAYOUTBENCH_DETAIL_CUDA(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
  return milliseconds * 1e-3;
}

}  // namespace layoutbench::detail
