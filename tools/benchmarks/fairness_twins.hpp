#pragma once

// The kernels of fairness.cu as a careful person writes them, with a record for each thread.

#include <layoutbench/benchmark.hpp>

namespace fairness {

using layoutbench::Index;

constexpr unsigned threads = 256;
constexpr int band_count = 20;

struct Link {
  float length, rest;
};
struct Chain {
  float forces[4];
  Link links[2];
};
struct Spectrum {
  float bands[band_count];
};
struct Herd {
  std::int64_t prey, hunters;
};
struct Drop {
  float3 position, velocity;
  float age;
};

LAYOUTBENCH_HD inline Herd herd_at(Index i, std::int64_t most) {
  const auto prey = static_cast<std::int64_t>((i / 1024 + 1) * (i % 1024) * (i % 1024));
  return {prey < most ? prey : most, prey / 10 > 2 ? prey / 10 : 2};
}

LAYOUTBENCH_HD inline float3 advanced(float3 value, float3 rate, float dt) {
  return {value.x + rate.x * dt, value.y + rate.y * dt, value.z + rate.z * dt};
}

/// The start of each column, and the results.
struct Arrays {
  void* columns[band_count];
  void* results;
  Index count;

  template <class T>
  __device__ T& at(int column, Index i) const {
    return static_cast<T*>(columns[column])[i];
  }
};

__device__ inline Index thread_index() { return Index{blockIdx.x} * threads + threadIdx.x; }

struct PullSoa {
  __device__ static void run(const Arrays& a, Index i, const auto& p) {
    const float first = a.at<float>(4, i) + p.rate * (a.at<float>(0, i) + a.at<float>(1, i));
    const float second = a.at<float>(6, i) + p.rate * (a.at<float>(2, i) + a.at<float>(3, i));
    a.at<float>(4, i) = first;
    a.at<float>(6, i) = second;
  }
};

/// A block passes its results through shared memory, and stores them as 16-byte words.
struct AmplifySoa {
  __device__ static void run(const Arrays& a, Index i, const auto& p) {
    __shared__ float4 tile[threads * band_count / 4];
    Spectrum out;
    for (int k = 0; k < band_count; ++k) {
      out.bands[k] = p.gain * a.at<float>(k, i);
    }
    const Index first = i - threadIdx.x;
    if (first + threads > a.count) {
      static_cast<Spectrum*>(a.results)[i] = out;
      return;
    }
    reinterpret_cast<Spectrum*>(tile)[threadIdx.x] = out;
    __syncthreads();
    auto* const words = reinterpret_cast<float4*>(static_cast<Spectrum*>(a.results) + first);
    for (int w = 0; w < band_count / 4; ++w) {
      words[w * threads + threadIdx.x] = tile[w * threads + threadIdx.x];
    }
  }
};

struct BreedAos {
  __device__ static void run(const Arrays& a, Index i, const auto& p) {
    a.at<Herd>(0, i) = herd_at(i, p.most);
  }
};

struct RainAos {
  __device__ static void run(const Arrays& a, Index i, const auto& p) {
    Drop& d = a.at<Drop>(0, i);
    const float3 velocity = advanced(d.velocity, p.gravity, p.dt);
    const float3 position = advanced(d.position, velocity, p.dt);
    d.position = position;
    d.velocity = velocity;
  }
};

struct RainSoa {
  __device__ static void run(const Arrays& a, Index i, const auto& p) {
    const float3 velocity = advanced(a.at<float3>(1, i), p.gravity, p.dt);
    const float3 position = advanced(a.at<float3>(0, i), velocity, p.dt);
    a.at<float3>(0, i) = position;
    a.at<float3>(1, i) = velocity;
  }
};

template <class Params, class Body>
__global__ void by_hand(const Arrays arrays, const Params params) {
  if (thread_index() < arrays.count) {
    Body::run(arrays, thread_index(), params);
  }
}

template <class Params, class Body>
layoutbench::Twin<Params> twin(const char* layout) {
  const auto launch = [](const layoutbench::TwinData& data, const Params& p, cudaStream_t stream) {
    Arrays arrays{.columns = {}, .results = data.results, .count = data.count};
    std::copy(data.columns.begin(), data.columns.end(), arrays.columns);
    const auto blocks = static_cast<unsigned>((data.count - 1) / threads + 1);
    by_hand<Params, Body><<<blocks, threads, 0, stream>>>(arrays, p);
  };
  return {layout, "scalar", launch, reinterpret_cast<const void*>(by_hand<Params, Body>), threads};
}

}  // namespace fairness
