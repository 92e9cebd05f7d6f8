#pragma once

// The step of particle_in_cell.cu on raw pointers. That file includes this one.

#include "raw_pointers.hpp"

namespace pic {

// Each array is one of structs, or one of floats in columns.

__device__ inline float field_at(const Cell* grid, std::size_t /*stride*/, std::size_t i, int k) {
  return grid[i].field[k];
}

__device__ inline float field_at(const float* grid, std::size_t stride, std::size_t i, int k) {
  return grid[k * stride + i];
}

__device__ inline float* current_at(Cell* grid, std::size_t /*stride*/, std::size_t i, int edge) {
  return &grid[i].current[edge];
}

__device__ inline float* current_at(float* grid, std::size_t stride, std::size_t i, int edge) {
  return &grid[(18 + edge) * stride + i];
}

__device__ inline void move(Particle* to, std::size_t /*stride*/, std::size_t i,
                            const Particle& p) {
  for (int a = 0; a < 3; ++a) {
    to[i].offset[a] = p.offset[a];
    to[i].momentum[a] = p.momentum[a];
  }
}

__device__ inline void move(float* to, std::size_t stride, std::size_t i, const Particle& p) {
  for (int a = 0; a < 3; ++a) {
    to[a * stride + i] = p.offset[a];
    to[(4 + a) * stride + i] = p.momentum[a];
  }
}

template <class G>
__global__ void clear_twin(G* grid, std::size_t stride, std::size_t count) {
  const std::size_t i = raw::thread_index();
  if (i < count) {
    for (int edge = 0; edge < 12; ++edge) {
      *current_at(grid, stride, i, edge) = 0;
    }
  }
}

template <class P, class G>
__global__ void push_twin(P* __restrict__ particles, std::size_t particle_stride, std::size_t count,
                          G* __restrict__ grid, std::size_t grid_stride) {
  const std::size_t i = raw::thread_index();
  if (i < count) {
    Particle p = raw::load<Particle>(particles, particle_stride, i);
    float field[18];
    for (int k = 0; k < 18; ++k) {
      field[k] = field_at(grid, grid_stride, p.cell, k);
    }
    float current[12];
    advance(p, field, current);
    move(particles, particle_stride, i, p);
    for (int edge = 0; edge < 12; ++edge) {
      atomicAdd(current_at(grid, grid_stride, p.cell, edge), current[edge]);
    }
  }
}

template <class P, class G>
void step_twin(const Program& /*program*/, raw::Data data, cudaStream_t stream) {
  const layoutbench::TwinData& particles = data[0];
  const layoutbench::TwinData& grid = data[1];
  clear_twin<<<raw::blocks(grid.count), raw::threads, 0, stream>>>(grid.column<G>(0),
                                                                   raw::stride(grid), grid.count);
  push_twin<<<raw::blocks(particles.count), raw::threads, 0, stream>>>(
      particles.column<P>(0), raw::stride(particles), particles.count, grid.column<G>(0),
      raw::stride(grid));
}

inline std::vector<layoutbench::StepTwin<Program>> Program::twins() {
  return {{"aos", step_twin<Particle, Cell>},
          {"soa", step_twin<float, float>},
          {"aos,soa", step_twin<Particle, float>},
          {"soa,aos", step_twin<float, Cell>}};
}

}  // namespace pic
