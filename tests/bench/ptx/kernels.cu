// Plain CUDA with the habits of real programs. The tests run its PTX in the simulator.

#include "kernels.hpp"

using namespace ptx_kernels;

__device__ Particle* particles;

namespace {

__device__ int thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ __noinline__ void kick(Particle& particle, float by) { particle.x += by * particle.y; }

}  // namespace

extern "C" {

__global__ void push(Particle* p, long n) {
  for (long i = thread(); i < n; i += gridDim.x * blockDim.x) {
    p[i].x += p[i].y * static_cast<float>(p[i].charge);
    p[i].mass *= 2;
  }
}

__global__ void all_pairs(const Point* __restrict__ points, float* sums, int n) {
  float sum = 0;
  for (int j = 0; j < n; ++j) {
    sum += points[j].w * (points[j].x - points[thread()].x);
  }
  sums[thread()] = sum;
}

__global__ void whole_points(Point* points) {
  const Point p = points[thread()];
  points[thread()] = {p.y, p.z + 1, p.w, p.x};
}

__global__ void reverse(const Particle* from, Particle* to, int n) {
  if (thread() < n) {
    Particle moved = from[thread()];
    moved.mass += moved.x;
    to[n - 1 - thread()] = moved;
  }
}

__global__ void copy_words(const long* from, long* to, Particle* same, int words) {
  for (int w = thread(); w < words; w += gridDim.x * blockDim.x) {
    to[w] = from[w];
  }
  same[thread()].x = same[thread()].y;
}

__global__ void unrolled_rows(double* a) {
#pragma unroll
  for (int k = 0; k < 8; ++k) {
    a[8 * thread() + k] *= k + 2;
  }
}

__global__ void looped_rows(float* a, int width) {
#pragma unroll 1
  for (int k = 0; k < width; ++k) {
    a[width * thread() + k] += static_cast<float>(k);
  }
}

__global__ void chosen_weight(Particle* p) {
  Particle& mine = p[thread()];
  mine.weights[mine.kind] += mine.x;
}

__global__ void chosen_in_turn(float* a) {
  a[11 * thread() + 8 + thread() % 3] += a[11 * thread()];
}

__global__ void through_a_helper(Particle* p) {
  Particle local = p[thread()];
  kick(local, 2);
  kick(p[thread()], local.x);
}

__global__ void either_array(Particle* a, Particle* b) {
  Particle* mine = thread() % 3 == 0 ? a : b;
  mine[thread()].x += mine[thread()].y;
}

__global__ void through_a_symbol(Point* points) {
  Particle& mine = particles[thread()];
  atomicAdd(&particles[mine.cell].hits, 1);
  atomicAdd(&points[mine.cell].w, 1.0F);
  points[thread()].x = mine.x;
}

__global__ void through_a_table(Particle** table, int arrays) {
  table[thread() % arrays][thread()].x += 1;
}

__global__ void follow_links(Node* nodes) {
  int sum = 0;
  for (const Node* at = &nodes[thread()]; at != nullptr; at = at->next) {
    sum += at->value;
  }
  nodes[thread()].sum = sum;
}

__global__ void pointer_in_a_double(const double2* pairs) {
  const double2 pair = pairs[thread()];
  // NOLINTNEXTLINE(performance-no-int-to-ptr): real programs do it.
  reinterpret_cast<Point*>(__double_as_longlong(pair.y))->y = static_cast<float>(pair.x);
}

__global__ void scale(float* a) { a[thread()] *= 2; }

}  // extern "C"
