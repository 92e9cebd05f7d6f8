#pragma once

// The step of forces.cu on raw pointers, in SoA and with one group. That file includes this one.

#include "../programs/raw_pointers.hpp"

namespace forces {

struct Columns {
  float *x, *y, *z, *vx, *vy, *vz, *fx, *fy, *fz, *energy, *mass, *charge, *type;
};

template <bool Grouped>
__device__ Site load_site(const Columns& c, std::size_t i) {
  if constexpr (Grouped) {
    const float4 site = reinterpret_cast<const float4*>(c.x)[i];
    return {site.x, site.y, site.z, __float_as_int(site.w)};
  } else {
    return {c.x[i], c.y[i], c.z[i], __float_as_int(c.type[i])};
  }
}

template <bool Grouped>
__global__ void sum_forces_twin(Columns c, const unsigned* __restrict__ lists, std::size_t count) {
  const std::size_t i = raw::thread_index();
  if (i < count) {
    const Site own = load_site<Grouped>(c, i);
    Sum sum;
    for (int k = 0; k < neighbours; ++k) {
      sum.add(own, load_site<Grouped>(c, lists[k * count + i]));
    }
    c.fx[i] = sum.fx;
    c.fy[i] = sum.fy;
    c.fz[i] = sum.fz;
    c.energy[i] = sum.energy;
  }
}

template <bool Grouped>
__global__ void integrate_twin(Columns c, float dt, std::size_t count) {
  const std::size_t i = raw::thread_index();
  if (i < count) {
    const Site site = load_site<Grouped>(c, i);
    const float kick = dt / c.mass[i];
    const float3 v{c.vx[i] + kick * c.fx[i], c.vy[i] + kick * c.fy[i], c.vz[i] + kick * c.fz[i]};
    const float3 to{site.x + dt * v.x, site.y + dt * v.y, site.z + dt * v.z};
    c.vx[i] = v.x;
    c.vy[i] = v.y;
    c.vz[i] = v.z;
    if constexpr (Grouped) {
      reinterpret_cast<float4*>(c.x)[i] = {to.x, to.y, to.z, __int_as_float(site.type)};
    } else {
      c.x[i] = to.x;
      c.y[i] = to.y;
      c.z[i] = to.z;
    }
  }
}

template <bool Grouped>
void step_twin(const Program& /*program*/, raw::Data data, cudaStream_t stream) {
  const auto at = [&](int column) { return data[0].column<float>(column); };
  const Columns c{at(0), at(1), at(2), at(3),  at(4),  at(5), at(6),
                  at(7), at(8), at(9), at(10), at(11), at(12)};
  const std::size_t count = data[0].count;
  sum_forces_twin<Grouped>
      <<<raw::blocks(count), raw::threads, 0, stream>>>(c, data[1].column<unsigned>(0), count);
  integrate_twin<Grouped><<<raw::blocks(count), raw::threads, 0, stream>>>(c, Program::dt, count);
}

inline std::vector<layoutbench::StepTwin<Program>> Program::twins() {
  return {{"soa", step_twin<false>}, {"groups-x.y.z.type=padded", step_twin<true>}};
}

}  // namespace forces
