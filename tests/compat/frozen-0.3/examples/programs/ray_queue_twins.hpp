#pragma once

// The step of ray_queue.cu on raw pointers. That file includes this one.
// `H` and `R` are the structs for AoS, and `float` for SoA.

#include "raw_pointers.hpp"

namespace ray_queue {

__device__ inline float roulette(const Hit* hits, std::size_t /*stride*/, std::size_t i) {
  return hits[i].roulette;
}

__device__ inline float roulette(const float* hits, std::size_t stride, std::size_t i) {
  return hits[offsetof(Hit, roulette) / sizeof(float) * stride + i];
}

static __global__ void reset_twin(int* queued) { *queued = 0; }

template <class H, class R>
__global__ void bounce_twin(const H* hits, std::size_t hit_stride, std::size_t count, R* queue,
                            std::size_t ray_stride, int* queued) {
  const std::size_t i = raw::thread_index();
  if (i < count && roulette(hits, hit_stride, i) < survival) {
    const int slot = atomicAdd(queued, 1);
    raw::store(queue, ray_stride, slot, reflect(raw::load<Hit>(hits, hit_stride, i)));
  }
}

template <class H, class R>
void step_twin(const Program& /*program*/, raw::Data data, cudaStream_t stream) {
  const layoutbench::TwinData& hits = data[0];
  const layoutbench::TwinData& queue = data[1];
  int* const queued = data[2].column<int>(0);
  reset_twin<<<1, 1, 0, stream>>>(queued);
  bounce_twin<<<raw::blocks(hits.count), raw::threads, 0, stream>>>(
      hits.column<H>(0), raw::stride(hits), hits.count, queue.column<R>(0), raw::stride(queue),
      queued);
}

inline std::vector<layoutbench::StepTwin<Program>> Program::twins() {
  return {{"aos", step_twin<Hit, Ray>},
          {"soa", step_twin<float, float>},
          {"aos,soa", step_twin<Hit, float>}};
}

}  // namespace ray_queue
