#pragma once

// Drift written by hand, to show what the generic kernels cost. These use nothing of the library.

#include <layoutbench/benchmark.hpp>

#include "body.hpp"

namespace workloads {

#ifdef __CUDACC__

namespace twin {

using layoutbench::Index;
constexpr unsigned threads = 256;

struct Arrays {
  float *x, *y;
  const float *vx, *vy;
};

__device__ inline Index thread_index() { return Index{blockIdx.x} * threads + threadIdx.x; }

__device__ inline void advance(Body& b, float dt) {
  const float x = b.x + b.vx * dt;
  const float y = b.y + b.vy * dt;
  b.x = x;
  b.y = y;
}

__device__ inline void advance(const Arrays& a, Index i, float dt) {
  const float x = a.x[i] + a.vx[i] * dt;
  const float y = a.y[i] + a.vy[i] * dt;
  a.x[i] = x;
  a.y[i] = y;
}

static __global__ void aos_scalar(Body* bodies, Index count, float dt) {
  if (thread_index() < count) {
    advance(bodies[thread_index()], dt);
  }
}

/// A block moves 1024 bodies through shared memory, as five 16-byte words for each thread.
static __global__ void aos_tuned(Body* bodies, Index count, float dt) {
  constexpr unsigned tile_bodies = 4 * threads;
  __shared__ float4 tile[5 * threads];
  const Index first = Index{blockIdx.x} * tile_bodies;
  if (first + tile_bodies > count) {
    for (Index i = first + threadIdx.x; i < count; i += threads) {
      advance(bodies[i], dt);
    }
    return;
  }
  auto* const words = reinterpret_cast<float4*>(bodies + first);
  float4 held[5];
  for (unsigned w = 0; w < 5; ++w) {
    held[w] = words[w * threads + threadIdx.x];
  }
  for (unsigned w = 0; w < 5; ++w) {
    tile[w * threads + threadIdx.x] = held[w];
  }
  __syncthreads();
  for (unsigned b = 0; b < 4; ++b) {
    advance(reinterpret_cast<Body*>(tile)[b * threads + threadIdx.x], dt);
  }
  __syncthreads();
  for (unsigned w = 0; w < 5; ++w) {
    words[w * threads + threadIdx.x] = tile[w * threads + threadIdx.x];
  }
}

static __global__ void soa_scalar(Arrays a, Index count, float dt) {
  if (thread_index() < count) {
    advance(a, thread_index(), dt);
  }
}

static __global__ void soa_tuned(Arrays a, Index count, float dt) {
  const Index i = thread_index();
  if (4 * i + 4 > count) {
    for (Index tail = 4 * i; tail < count; ++tail) {
      advance(a, tail, dt);
    }
    return;
  }
  const float4 x = reinterpret_cast<const float4*>(a.x)[i];
  const float4 y = reinterpret_cast<const float4*>(a.y)[i];
  const float4 vx = reinterpret_cast<const float4*>(a.vx)[i];
  const float4 vy = reinterpret_cast<const float4*>(a.vy)[i];
  reinterpret_cast<float4*>(a.x)[i] = {x.x + vx.x * dt, x.y + vx.y * dt, x.z + vx.z * dt,
                                       x.w + vx.w * dt};
  reinterpret_cast<float4*>(a.y)[i] = {y.x + vy.x * dt, y.y + vy.y * dt, y.z + vy.z * dt,
                                       y.w + vy.w * dt};
}

template <class Params, auto Kernel, Index BodiesPerThread>
layoutbench::Twin<Params> make(const char* layout, const char* path) {
  const auto launch = [](const layoutbench::TwinData& data, const Params& p, cudaStream_t stream) {
    const auto blocks = static_cast<unsigned>((data.count - 1) / (threads * BodiesPerThread) + 1);
    if constexpr (std::is_invocable_v<decltype(Kernel), Body*, Index, float>) {
      Kernel<<<blocks, threads, 0, stream>>>(data.column<Body>(0), data.count, p.dt);
    } else {
      const Arrays arrays{data.column<float>(0), data.column<float>(1), data.column<float>(2),
                          data.column<float>(3)};
      Kernel<<<blocks, threads, 0, stream>>>(arrays, data.count, p.dt);
    }
  };
  return {layout, path, launch, reinterpret_cast<const void*>(Kernel), threads};
}

}  // namespace twin

#endif

template <class Params>
std::vector<layoutbench::Twin<Params>> drift_twins() {
#ifdef __CUDACC__
  return {twin::make<Params, twin::aos_scalar, 1>("aos", "scalar"),
          twin::make<Params, twin::aos_tuned, 4>("aos", "tuned"),
          twin::make<Params, twin::soa_scalar, 1>("soa", "scalar"),
          twin::make<Params, twin::soa_tuned, 4>("soa", "tuned")};
#else
  return {};
#endif
}

}  // namespace workloads
