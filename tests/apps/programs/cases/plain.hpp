#pragma once

// Applications with no array of structs. Each kernel has a twin, which is the same change made by
// hand.

#include <cuda_fp16.h>

#include <utility>

#include "../support.hpp"

namespace plain {

constexpr unsigned neighbours = 32;

struct alignas(16) Atom {
  float x, y, z, charge;
};

/// The neighbours are drawn from the next `window` atoms, or else are the very next ones.
template <bool is_drawn, class AtomAt>
__device__ float force_on(unsigned i, unsigned window, AtomAt atom_at) {
  const Atom own = atom_at(i);
  float sum = 0;
  for (unsigned k = 0; k < neighbours; ++k) {
    const Atom other =
        atom_at((i + (is_drawn ? scramble(i * neighbours + k) % window : k + 1)) % records);
    sum += other.charge * (other.x - own.x) * (other.y - own.y) * (other.z - own.z);
  }
  return sum;
}

template <bool is_drawn>
__global__ void forces(const float* __restrict__ x, const float* __restrict__ y,
                       const float* __restrict__ z, const float* __restrict__ charge,
                       unsigned window, float* force) {
  force[thread_index()] = force_on<is_drawn>(thread_index(), window, [=](unsigned j) {
    return Atom{x[j], y[j], z[j], charge[j]};
  });
}

template <bool is_drawn>
__global__ void forces_by_hand(const Atom* __restrict__ atoms, unsigned window, float* force) {
  force[thread_index()] =
      force_on<is_drawn>(thread_index(), window, [=](unsigned j) { return atoms[j]; });
}

/// `next` gives each of the four arrays.
template <bool is_drawn, class Next>
void run_forces(Next next) {
  constexpr unsigned window = 4096;
  const float* const arrays[] = {next(), next(), next(), next()};
  const Atom* const atoms = random_array<Atom>();
  float* const force = allocate<float>(records);
  for (int launch = 0; launch < 10 * launches; ++launch) {
    forces<is_drawn>
        <<<blocks, threads>>>(arrays[0], arrays[1], arrays[2], arrays[3], window, force);
    forces_by_hand<is_drawn><<<blocks, threads>>>(atoms, window, force);
  }
  print_checksum(force);
}

template <bool is_drawn>
void separate() {
  run_forces<is_drawn>([] { return random_array<float>(); });
}

inline void pool() {
  run_forces<true>([next = random_array<float>(5 * records)]() mutable {
    return std::exchange(next, next + records);
  });
}

inline void asynchronous() {
  run_forces<true>([] {
    float* array = nullptr;
    check(cudaMallocAsync(&array, records * sizeof(float), nullptr));
    check(cudaMemcpy(array, random_words<float>(records).data(), records * sizeof(float),
                     cudaMemcpyDefault));
    return array;
  });
}

inline void managed() {
  run_forces<true>([] {
    float* array = nullptr;
    check(cudaMallocManaged(&array, records * sizeof(float)));
    check(cudaMemcpy(array, random_words<float>(records).data(), records * sizeof(float),
                     cudaMemcpyDefault));
    return array;
  });
}

constexpr unsigned entries = 512;
static __constant__ float weights[entries];

/// Each lane looks up entries of its own, or else all take the table as a polynomial.
template <bool is_apart>
__device__ float sum_of(const float* table) {
  float sum = 0;
  if constexpr (is_apart) {
    for (unsigned k = 0; k < 64; ++k) {
      sum += table[(scramble(threadIdx.x % 32) + blockIdx.x + 7 * k) % entries];
    }
  } else {
#pragma unroll 8
    for (unsigned k = 0; k < entries; ++k) {
      sum = sum * (static_cast<float>(threadIdx.x) / threads) + table[k];
    }
  }
  return sum;
}

template <bool is_apart>
__global__ void weigh(float* sums) {
  sums[thread_index()] = sum_of<is_apart>(weights);
}

template <bool is_apart>
__global__ void weigh_by_hand(const float* __restrict__ table, float* sums) {
  sums[thread_index()] = sum_of<is_apart>(table);
}

template <bool is_apart>
void table() {
  const std::vector<float> host = random_words<float>(entries);
  check(cudaMemcpyToSymbol(weights, host.data(), sizeof(weights)));
  const float* const in_global = upload(host);
  float* const sums = allocate<float>(records);
  for (int launch = 0; launch < launches; ++launch) {
    weigh<is_apart><<<blocks, threads>>>(sums);
    weigh_by_hand<is_apart><<<blocks, threads>>>(in_global, sums);
  }
  print_checksum(sums);
}

constexpr unsigned directions = 19;

template <class Stored>
__device__ void relax_site(const Stored* __restrict__ from, Stored* __restrict__ to, unsigned n) {
  float f[directions];
  float density = 0;
  for (unsigned k = 0; k < directions; ++k) {
    f[k] = static_cast<float>(from[k * n + thread_index()]);
    density += f[k];
  }
  for (unsigned k = 0; k < directions; ++k) {
    to[k * n + thread_index()] = static_cast<Stored>(0.9F * f[k] + 0.1F * density / directions);
  }
}

static __global__ void collide(const float* from, float* to, unsigned n) {
  relax_site(from, to, n);
}

static __global__ void collide_by_hand(const __half* from, __half* to, unsigned n) {
  relax_site(from, to, n);
}

inline void lattice() {
  constexpr unsigned n = 4 * records;
  float* from = random_array<float>(directions * n);
  float* to = random_array<float>(directions * n);
  __half* const halves = allocate<__half>(directions * n);
  __half* const next_halves = allocate<__half>(directions * n);
  check(cudaMemset(halves, 0x3c, sizeof(__half) * directions * n));
  for (int launch = 0; launch < launches; ++launch) {
    collide<<<n / threads, threads>>>(from, to, n);
    collide_by_hand<<<n / threads, threads>>>(halves, next_halves, n);
    std::swap(from, to);
  }
  print_checksum(from);
}

static __global__ void gather_rows(const float* grid, unsigned n, float* sums) {
  const unsigned j = scramble(thread_index()) % n;
  float sum = 0;
  for (unsigned k = 0; k < 8; ++k) {
    sum += grid[k * n + j];
  }
  sums[thread_index()] = sum;
}

static __global__ void gather_rows_by_hand(const float4* grid, unsigned n, float* sums) {
  const unsigned j = scramble(thread_index()) % n;
  const float4 low = grid[2 * j];
  const float4 high = grid[2 * j + 1];
  sums[thread_index()] = low.x + low.y + low.z + low.w + high.x + high.y + high.z + high.w;
}

inline void rows() {
  constexpr unsigned n = 4 * records + 5;
  const float* const grid = random_array<float>(8 * n);
  const float4* const turned = random_array<float4>(2 * n);
  float* const sums = allocate<float>(records);
  for (int launch = 0; launch < 10 * launches; ++launch) {
    gather_rows<<<blocks, threads>>>(grid, n, sums);
    gather_rows_by_hand<<<blocks, threads>>>(turned, n, sums);
  }
  print_checksum(sums);
}

static __global__ void blur(const float* from, float* to, unsigned width, unsigned stride) {
  const unsigned at = (blockIdx.y + 1) * stride + thread_index();
  if (thread_index() < width) {
    to[at] = from[at - stride] + from[at] + from[at + stride];
  }
}

/// The grid with a pitch is the twin of the other.
template <bool is_pitched>
void grid() {
  constexpr unsigned width = 4093;
  constexpr unsigned height = 8192;
  std::size_t pitch = width * sizeof(float);
  float* grids[2] = {};
  for (float*& each : grids) {
    check(is_pitched ? cudaMallocPitch(&each, &pitch, width * sizeof(float), height)
                     : cudaMalloc(&each, pitch * height));
    check(cudaMemcpy(each, random_words<float>(pitch / sizeof(float) * height).data(),
                     pitch * height, cudaMemcpyDefault));
  }
  for (int launch = 0; launch < 10 * launches; ++launch) {
    blur<<<dim3(width / threads + 1, height - 2), threads>>>(grids[0], grids[1], width,
                                                             pitch / sizeof(float));
  }
  print_checksum(grids[1]);
}

}  // namespace plain
