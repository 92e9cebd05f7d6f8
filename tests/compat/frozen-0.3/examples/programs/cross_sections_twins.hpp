#pragma once

// The step of cross_sections.cu on raw pointers. That file includes this one.
// `P` is the struct for AoS, `double` for SoA, and `Reactions` where the energies lie apart.

#include "raw_pointers.hpp"

namespace xs {

struct Reactions {
  double cross_section[reactions];
};

template <class P>
__device__ double energy_at(const double* energies, const P* points, unsigned i) {
  if constexpr (std::is_same_v<P, Point>) {
    return points[i].energy;
  } else {
    return energies[i];
  }
}

template <class P>
__device__ Point point_at(const double* energies, const P* points, std::size_t stride, unsigned i) {
  if constexpr (std::is_same_v<P, Reactions>) {
    const double* const each = points[i].cross_section;
    return {energies[i], {each[0], each[1], each[2], each[3], each[4]}};
  } else {
    return raw::load<Point>(points, stride, i);
  }
}

template <class P>
__global__ void look_up_twin(const double* __restrict__ energies, const P* __restrict__ points,
                             std::size_t stride, const Nuclide* __restrict__ nuclides,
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
        (energy_at(energies, points, middle) > lookup.energy ? high : low) = middle;
      }
      const Point below = point_at(energies, points, stride, low);
      interpolate(sums, below, point_at(energies, points, stride, high), lookup.energy, density);
    }
    totals[i] = total(sums);
  }
}

template <class P>
void step_twin(const Program& /*program*/, raw::Data data, cudaStream_t stream) {
  const std::size_t count = data[2].count;
  look_up_twin<<<raw::blocks(count), raw::threads, 0, stream>>>(
      data[0].column<double>(0), data[0].column<P>(std::is_same_v<P, Reactions> ? 1 : 0),
      raw::stride<double>(data[0]), data[1].column<Nuclide>(0), data[2].column<Lookup>(0),
      data[3].column<double>(0), count);
}

inline std::vector<layoutbench::StepTwin<Program>> Program::twins() {
  return {
      {"aos", step_twin<Point>}, {"soa", step_twin<double>}, {"per_member", step_twin<Reactions>}};
}

}  // namespace xs
