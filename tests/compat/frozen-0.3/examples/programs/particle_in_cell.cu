// Particle in cell: each particle reads the fields of its cell, is pushed, and adds its current to
// the cell. It shows two record types, two kernels, atomics and an axis: the grid's best layout
// depends on whether the particles are sorted by cell. Moving them between cells is left out.
//
//     scripts/run.sh examples/programs/particle_in_cell.cu

#include <layoutbench/benchmark.hpp>

namespace pic {

struct Particle {
  /// From the middle of the cell, whose faces are at -1 and 1.
  float offset[3];
  unsigned cell;
  float momentum[3];
  float charge;
};
LAYOUTBENCH_RECORD(Particle, offset, cell, momentum, charge);

struct Cell {
  /// For each axis, four coefficients of the electric field and two of the magnetic one.
  float field[18];
  /// For each axis, along the cell's four edges.
  float current[12];
};
LAYOUTBENCH_RECORD(Cell, field, current);

/// Advances the particle in the fields at its place, and gives the current that it makes.
__device__ inline void advance(Particle& p, const float (&field)[18], float (&current)[12]) {
  constexpr float dt = 0.05F;
  float u[3];
  float b[3];
#pragma unroll
  for (int a = 0; a < 3; ++a) {
    const float* const k = field + 6 * a;
    const float s = p.offset[(a + 1) % 3];
    const float t = p.offset[(a + 2) % 3];
    u[a] = p.momentum[a] + dt * (k[0] + s * k[1] + t * (k[2] + s * k[3]));
    b[a] = k[4] + p.offset[a] * k[5];
  }
  const float inverse_gamma = rsqrtf(1 + u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
#pragma unroll
  for (int a = 0; a < 3; ++a) {
    const float turn = u[(a + 1) % 3] * b[(a + 2) % 3] - u[(a + 2) % 3] * b[(a + 1) % 3];
    p.momentum[a] = u[a] + dt * inverse_gamma * turn;
    p.offset[a] += dt * inverse_gamma * p.momentum[a];
  }
#pragma unroll
  for (int edge = 0; edge < 12; ++edge) {
    const int a = edge / 4;
    const float s = edge % 2 == 0 ? p.offset[(a + 1) % 3] : -p.offset[(a + 1) % 3];
    const float t = edge % 4 < 2 ? p.offset[(a + 2) % 3] : -p.offset[(a + 2) % 3];
    current[edge] = 0.25F * p.charge * inverse_gamma * p.momentum[a] * (1 + s) * (1 + t);
  }
}

template <class Grid>
__global__ void clear(Grid grid) {
  const std::size_t i = blockIdx.x * std::size_t{blockDim.x} + threadIdx.x;
  if (i < grid.size()) {
    for (int edge = 0; edge < 12; ++edge) {
      grid[i].current[edge] = 0;
    }
  }
}

template <class Particles, class Grid>
__global__ void push(Particles particles, Grid grid) {
  const std::size_t i = blockIdx.x * std::size_t{blockDim.x} + threadIdx.x;
  if (i < particles.size()) {
    Particle p = particles[i];
    float field[18];
    for (int k = 0; k < 18; ++k) {
      field[k] = grid[p.cell].field[k];
    }
    float current[12];
    advance(p, field, current);
    for (int a = 0; a < 3; ++a) {
      particles[i].offset[a] = p.offset[a];
      particles[i].momentum[a] = p.momentum[a];
    }
    for (int edge = 0; edge < 12; ++edge) {
      atomicAdd(&grid[p.cell].current[edge], current[edge]);
    }
  }
}

struct Program {
  using Collections = layoutbench::Collections<Particle, Cell>;
  static std::vector<layoutbench::Index> sizes() { return {1 << 24}; }
  static std::vector<layoutbench::Axis> axes() { return {{"order", {"sorted", "unsorted"}}}; }

  void fill(layoutbench::Setup& setup, std::vector<Particle>& particles, std::vector<Cell>& grid) {
    constexpr std::size_t per_cell = 16;
    const bool sorted = setup.choice("order") == "sorted";
    layoutbench::Random random = setup.random();

    grid.resize((setup.count() + per_cell - 1) / per_cell);
    for (Cell& cell : grid) {
      for (float& coefficient : cell.field) {
        coefficient = random.uniform(-1, 1);
      }
    }
    particles.resize(setup.count());
    for (std::size_t i = 0; i < particles.size(); ++i) {
      Particle& p = particles[i];
      for (int a = 0; a < 3; ++a) {
        p.offset[a] = random.uniform(-0.9, 0.9);
        p.momentum[a] = random.uniform(-1, 1);
      }
      p.cell = sorted ? i / per_cell : random.below(grid.size());
      p.charge = random.uniform(0.5, 1.5);
    }
  }

  void step(auto particles, auto grid, layoutbench::Stream stream) const {
    clear<<<(grid.size() + 255) / 256, 256, 0, stream>>>(grid);
    push<<<(particles.size() + 255) / 256, 256, 0, stream>>>(particles, grid);
  }

  static std::vector<layoutbench::StepTwin<Program>> twins();
};

}  // namespace pic

#include "particle_in_cell_twins.hpp"

LAYOUTBENCH_PROGRAM(pic::Program, "pic");
