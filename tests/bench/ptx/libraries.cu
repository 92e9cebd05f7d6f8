// Kernels of Thrust and CUB on records, with their inline PTX, and one kernel that must be refused.

#include <thrust/device_vector.h>
#include <thrust/partition.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <cassert>
#include <cstdio>
#include <cub/device/device_reduce.cuh>

#include "kernels.hpp"

namespace ptx_kernels {

struct Step {
  __device__ Particle operator()(Particle p) const {
    assert(p.kind >= 0);
    if (p.x < 0) {
      printf("; } // %f\n", p.x);
    }
    p.x += p.y;
    return p;
  }
};

struct IsCharged {
  __device__ bool operator()(const Particle& p) const { return p.charge != 0; }
};

struct ByCell {
  __device__ bool operator()(const Particle& a, const Particle& b) const { return a.cell < b.cell; }
};

void use_libraries(thrust::device_vector<Particle>& all, thrust::device_vector<int>& keys,
                   int* numbers, std::size_t bytes) {
  thrust::transform(all.begin(), all.end(), all.begin(), Step{});
  thrust::partition(all.begin(), all.end(), IsCharged{});
  thrust::sort(all.begin(), all.end(), ByCell{});
  thrust::sort(keys.begin(), keys.end());
  thrust::exclusive_scan(keys.begin(), keys.end(), keys.begin());
  cub::DeviceReduce::Sum(numbers, bytes, numbers, numbers, 1);
}

extern "C" __global__ void read_texture(float* out, cudaTextureObject_t texture) {
  *out = tex1Dfetch<float>(texture, 0);
}

}  // namespace ptx_kernels
