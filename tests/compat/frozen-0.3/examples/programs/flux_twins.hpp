#pragma once

// The step of flux.cu on raw pointers. That file includes this one.
// `S` and `G` are the structs for AoS, and `float` for SoA.

#include "raw_pointers.hpp"

namespace flux {

template <class S, class G>
__global__ void sum_fluxes_twin(const S* __restrict__ now, const G* __restrict__ geometry,
                                S* __restrict__ fluxes, std::size_t stride,
                                std::size_t geometry_stride, std::size_t count) {
  const std::size_t i = raw::thread_index();
  if (i < count) {
    const Geometry g = raw::load<Geometry>(geometry, geometry_stride, i);
    const State own = raw::load<State>(now, stride, i);
    State others[4];
    for (int face = 0; face < 4; ++face) {
      others[face] = raw::load<State>(now, stride, g.neighbour[face]);
    }
    raw::store(fluxes, stride, i, inflow(own, others, g));
  }
}

template <class S>
__global__ void time_step_twin(const S* __restrict__ old, const S* __restrict__ fluxes,
                               S* __restrict__ now, float dt, std::size_t stride,
                               std::size_t count) {
  const std::size_t i = raw::thread_index();
  if (i < count) {
    const State before = raw::load<State>(old, stride, i);
    raw::store(now, stride, i, add(before, dt, raw::load<State>(fluxes, stride, i)));
  }
}

template <class S, class G>
void step_twin(const Program& program, raw::Data data, cudaStream_t stream) {
  S* const now = data[0].column<S>(0);
  S* const fluxes = data[2].column<S>(0);
  const std::size_t count = data[0].count;
  const std::size_t stride = raw::stride(data[0]);
  sum_fluxes_twin<<<raw::blocks(count), raw::threads, 0, stream>>>(
      now, data[3].column<G>(0), fluxes, stride, raw::stride(data[3]), count);
  time_step_twin<<<raw::blocks(count), raw::threads, 0, stream>>>(data[1].column<S>(0), fluxes, now,
                                                                  program.dt, stride, count);
}

inline std::vector<layoutbench::StepTwin<Program>> Program::twins() {
  return {{"aos", step_twin<State, Geometry>},
          {"soa", step_twin<float, float>},
          {"aos,soa", step_twin<State, float>}};
}

}  // namespace flux
