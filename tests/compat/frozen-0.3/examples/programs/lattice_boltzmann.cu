// Lattice Boltzmann (D3Q19) on a periodic box: each site pulls a value from each neighbour, relaxes
// them, and writes them to a second grid. It shows two collections of one type, in one layout.
//
//     scripts/run.sh examples/programs/lattice_boltzmann.cu

#include <algorithm>
#include <cmath>
#include <layoutbench/benchmark.hpp>

namespace lbm {

constexpr int directions = 19;

struct Site {
  float f[directions];
  int solid;
};
LAYOUTBENCH_RECORD(Site, f, solid);

/// Direction 0 rests, and the others come in opposite pairs.
LAYOUTBENCH_HD constexpr int3 direction(int q) {
  constexpr int3 pairs[] = {{0, 0, 0},  {1, 0, 0}, {0, 1, 0},  {0, 0, 1}, {1, 1, 0},
                            {1, -1, 0}, {1, 0, 1}, {1, 0, -1}, {0, 1, 1}, {0, 1, -1}};
  const int3 c = pairs[(q + 1) / 2];
  return q % 2 == 1 ? c : int3{-c.x, -c.y, -c.z};
}

LAYOUTBENCH_HD constexpr float weight(int q) {
  return q == 0 ? 1.0F / 3 : q <= 6 ? 1.0F / 18 : 1.0F / 36;
}

/// One step against `step` from `at`, on a ring of `size`.
__device__ inline unsigned back(unsigned at, int step, unsigned size) {
  const unsigned before = at == 0 ? size - 1 : at - 1;
  const unsigned after = at == size - 1 ? 0 : at + 1;
  return step > 0 ? before : step < 0 ? after : at;
}

/// The site that lies one step against `c` from this thread's. A block is a row along x.
__device__ inline unsigned upstream(int3 c) {
  const unsigned x = back(threadIdx.x, c.x, blockDim.x);
  const unsigned y = back(blockIdx.x, c.y, gridDim.x);
  const unsigned z = back(blockIdx.y, c.z, gridDim.y);
  return (z * gridDim.x + y) * blockDim.x + x;
}

/// Fluid relaxes towards equilibrium; a solid site sends everything back.
__device__ inline void collide(float (&f)[directions], bool solid) {
  constexpr float rate = 1.2F;
  float density = 0;
  float3 u{};
#pragma unroll
  for (int q = 0; q < directions; ++q) {
    const int3 c = direction(q);
    density += f[q];
    u = {u.x + c.x * f[q], u.y + c.y * f[q], u.z + c.z * f[q]};
  }
  const float inverse = __fdividef(1, density);
  u = {u.x * inverse, u.y * inverse, u.z * inverse};
  const float at_rest = 1 - 1.5F * (u.x * u.x + u.y * u.y + u.z * u.z);
  float next[directions];
#pragma unroll
  for (int q = 0; q < directions; ++q) {
    const int3 c = direction(q);
    const float along = 3 * (c.x * u.x + c.y * u.y + c.z * u.z);
    const float equilibrium = weight(q) * density * (at_rest + along + 0.5F * along * along);
    const int opposite = q == 0 ? 0 : q % 2 == 1 ? q + 1 : q - 1;
    next[q] = solid ? f[opposite] : f[q] + rate * (equilibrium - f[q]);
  }
#pragma unroll
  for (int q = 0; q < directions; ++q) {
    f[q] = next[q];
  }
}

template <class Grid>
__global__ void stream_and_collide(Grid from, Grid to) {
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

struct Program {
  using Collections = layoutbench::Collections<Site, Site>;
  static std::vector<layoutbench::Index> sizes() { return {256 * 128 * 128}; }
  static constexpr layoutbench::Index max_records = 1 << 30;

  /// Sites along x, and rows along y and z.
  unsigned width = 0;
  dim3 rows;

  void fill(layoutbench::Setup& setup, std::vector<Site>& from, std::vector<Site>& to) {
    const auto count = static_cast<unsigned>(setup.count());
    width = std::min(count, 256U);
    const unsigned row_count = count / width;
    rows.x = static_cast<unsigned>(std::sqrt(row_count));
    rows.y = row_count / rows.x;

    layoutbench::Random random = setup.random();
    from.resize(width * rows.x * rows.y);
    for (Site& site : from) {
      for (int q = 0; q < directions; ++q) {
        site.f[q] = weight(q) * random.uniform(0.9, 1.1);
      }
      site.solid = random.below(50) == 0 ? 1 : 0;
    }
    to = from;
  }

  void step(auto from, auto to, layoutbench::Stream stream) const {
    stream_and_collide<<<rows, width, 0, stream>>>(from, to);
  }

  static std::vector<layoutbench::StepTwin<Program>> twins();
};

}  // namespace lbm

#include "lattice_boltzmann_twins.hpp"

LAYOUTBENCH_PROGRAM(lbm::Program, "lbm");
