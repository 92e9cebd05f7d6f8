#pragma once

// The kernels of splat.cu written by hand for SoA, to show what the generic ones cost. A workload
// needs no twins.

#include <layoutbench/benchmark.hpp>

namespace by_hand {

using layoutbench::Index;

#ifdef __CUDACC__

constexpr unsigned threads = 256;
constexpr int scale = 3;
constexpr int opacity = 10;
constexpr int harmonics = 11;
constexpr int columns = 59;

/// Column `c` of splat `i` is at `data[c * stride + i]`.
struct Splats {
  float* data;
  Index stride;
  Index count;
  float* results;
};

template <class Params>
__global__ void update(Splats s, Params p) {
  const Index i = Index{blockIdx.x} * threads + threadIdx.x;
  if (i < s.count) {
    float* const splat = s.data + i;
    float moved[3];
    for (int axis = 0; axis < 3; ++axis) {
      moved[axis] = splat[axis * s.stride] + p.step * splat[(scale + axis) * s.stride];
    }
    splat[opacity * s.stride] += p.step * (0.5F - splat[opacity * s.stride]);
    for (int axis = 0; axis < 3; ++axis) {
      splat[axis * s.stride] = moved[axis];
    }
  }
}

template <class Params>
__global__ void regularise(Splats s, Params p) {
  const Index i = Index{blockIdx.x} * threads + threadIdx.x;
  if (i < s.count) {
    float values[columns];
#pragma unroll
    for (int c = 0; c < columns; ++c) {
      values[c] = s.data[c * s.stride + i];
    }
#pragma unroll
    for (int c = 0; c < columns; ++c) {
      s.data[c * s.stride + i] = values[c] + p.step * (1 - values[c]);
    }
  }
}

template <class Params>
__global__ void shade(Splats s, Params p) {
  const Index i = Index{blockIdx.x} * threads + threadIdx.x;
  if (i < s.count) {
    const float* const band = s.data + (harmonics + 3 * p.band) * s.stride + i;
    s.results[i] = s.data[opacity * s.stride + i] * (band[0] + band[s.stride] + band[2 * s.stride]);
  }
}

template <class Params, void (*Kernel)(Splats, Params)>
std::vector<layoutbench::Twin<Params>> twin_of() {
  const auto launch = [](const layoutbench::TwinData& data, const Params& p, cudaStream_t stream) {
    const auto stride = static_cast<Index>(data.column<float>(1) - data.column<float>(0));
    const Splats splats{data.column<float>(0), stride, data.count,
                        static_cast<float*>(data.results)};
    Kernel<<<static_cast<unsigned>((data.count - 1) / threads + 1), threads, 0, stream>>>(splats,
                                                                                          p);
  };
  return {{"soa", "scalar", launch, reinterpret_cast<const void*>(Kernel), threads}};
}

#endif

enum class Kernel { update, regularise, shade };

template <Kernel Which, class Params>
std::vector<layoutbench::Twin<Params>> twins() {
#ifdef __CUDACC__
  if constexpr (Which == Kernel::update) {
    return twin_of<Params, update<Params>>();
  } else if constexpr (Which == Kernel::regularise) {
    return twin_of<Params, regularise<Params>>();
  } else {
    return twin_of<Params, shade<Params>>();
  }
#else
  return {};
#endif
}

}  // namespace by_hand
