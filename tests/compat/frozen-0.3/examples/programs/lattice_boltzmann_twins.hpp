#pragma once

// The step of lattice_boltzmann.cu on raw pointers. That file includes this one.

#include "raw_pointers.hpp"

namespace lbm {

static __global__ void aos_twin(const Site* __restrict__ from, Site* __restrict__ to) {
  const unsigned i = upstream({0, 0, 0});
  float f[directions];
#pragma unroll
  for (int q = 0; q < directions; ++q) {
    f[q] = from[upstream(direction(q))].f[q];
  }
  collide(f, from[i].solid != 0);
#pragma unroll
  for (int q = 0; q < directions; ++q) {
    to[i].f[q] = f[q];
  }
}

static __global__ void soa_twin(const float* __restrict__ from, const int* __restrict__ solid,
                                float* __restrict__ to, std::size_t stride) {
  const unsigned i = upstream({0, 0, 0});
  float f[directions];
#pragma unroll
  for (int q = 0; q < directions; ++q) {
    f[q] = from[q * stride + upstream(direction(q))];
  }
  collide(f, solid[i] != 0);
#pragma unroll
  for (int q = 0; q < directions; ++q) {
    to[q * stride + i] = f[q];
  }
}

inline std::vector<layoutbench::StepTwin<Program>> Program::twins() {
  const auto aos = [](const Program& p, raw::Data grids, cudaStream_t stream) {
    aos_twin<<<p.rows, p.width, 0, stream>>>(grids[0].column<Site>(0), grids[1].column<Site>(0));
  };
  const auto soa = [](const Program& p, raw::Data grids, cudaStream_t stream) {
    soa_twin<<<p.rows, p.width, 0, stream>>>(grids[0].column<float>(0),
                                             grids[0].column<int>(directions),
                                             grids[1].column<float>(0), raw::stride(grids[0]));
  };
  return {{"aos", aos}, {"soa", soa}};
}

}  // namespace lbm
