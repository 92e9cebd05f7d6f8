#pragma once

// The step of cross_sections.cu on raw pointers. That file includes this one.
// `P` is the struct for AoS, and `double` for SoA.

#include "raw_pointers.hpp"

namespace xs {

__device__ inline double energy_at(const Point* points, unsigned i) { return points[i].energy; }

__device__ inline double energy_at(const double* points, unsigned i) { return points[i]; }

template <class P>
__global__ void look_up_twin(const P* __restrict__ points, std::size_t stride,
                             const Nuclide* __restrict__ nuclides,
                             const Lookup* __restrict__ lookups, double* __restrict__ totals,
                             std::size_t count) {
  const std::size_t i = raw::thread_index();
  if (i < count) {
    const Lookup lookup = lookups[i];
    double sums[reactions]{};
    for (unsigned k = lookup.begin; k < lookup.end; ++k) {
      auto [density, low, high] = nuclides[k];
      while (high - low > 1) {
        const unsigned middle = (low + high) / 2;
        (energy_at(points, middle) > lookup.energy ? high : low) = middle;
      }
      const Point below = raw::load<Point>(points, stride, low);
      interpolate(sums, below, raw::load<Point>(points, stride, high), lookup.energy, density);
    }
    totals[i] = total(sums);
  }
}

template <class P>
void step_twin(const Program& /*program*/, raw::Data data, cudaStream_t stream) {
  const std::size_t count = data[2].count;
  look_up_twin<<<raw::blocks(count), raw::threads, 0, stream>>>(
      data[0].column<P>(0), raw::stride<double>(data[0]), data[1].column<Nuclide>(0),
      data[2].column<Lookup>(0), data[3].column<double>(0), count);
}

inline std::vector<layoutbench::StepTwin<Program>> Program::twins() {
  return {{"aos", step_twin<Point>}, {"soa", step_twin<double>}};
}

}  // namespace xs
