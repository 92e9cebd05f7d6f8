// Kernels and CUB on views, beside the same on raw pointers and hand-written arrays.
//
//     cmake --build build --target check_views && build/tests/check_views

#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>

#include "side_by_side.hpp"

namespace checks {

using namespace layoutbench;

struct Mote {
  float x, y, vx, vy, m;
};
LAYOUTBENCH_RECORD(Mote, x, y, vx, vy, m);

struct MoteArrays {
  float *x, *y, *vx, *vy, *m;

  struct Each {
    float &x, &y, &vx, &vy;
  };
  __device__ Each operator[](Index i) const { return {x[i], y[i], vx[i], vy[i]}; }
};

constexpr int directions = 19;
constexpr int size_x = 256, size_y = 128, size_z = 128;
constexpr Index sites = Index{size_x} * size_y * size_z;

struct Lattice {
  float f[directions];
  int solid;
};
LAYOUTBENCH_RECORD(Lattice, f, solid);

struct LatticeArrays {
  float* f;
  int* solid;

  struct Each {
    struct {
      float* first;
      __device__ float& operator[](int q) const { return first[q * sites]; }
    } f;
    int& solid;
  };
  __device__ Each operator[](Index i) const { return {{f + i}, solid[i]}; }
};

template <class Motes>
__global__ void drift(Motes p, Index count, float dt) {
  const Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) {
    p[i].x += p[i].vx * dt;
    p[i].y += p[i].vy * dt;
  }
}

/// A D3Q19 step: pull from the neighbours, and relax towards their mean.
template <class Grid>
__global__ void stream_and_collide(Grid from, Grid to) {
  constexpr int dx[] = {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0};
  constexpr int dy[] = {0, 0, 0, 1, -1, 0, 0, 1, 1, -1, -1, 0, 0, 0, 0, 1, -1, 1, -1};
  constexpr int dz[] = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, 1, -1, -1, 1, 1, -1, -1};
  const auto site = [](unsigned x, unsigned y, unsigned z) {
    return Index{(z % size_z * size_y + y % size_y) * size_x + x % size_x};
  };
  float f[directions];
  float density = 0;
#pragma unroll
  for (int q = 0; q < directions; ++q) {
    f[q] = from[site(threadIdx.x - dx[q], blockIdx.x - dy[q], blockIdx.y - dz[q])].f[q];
    density += f[q];
  }
  const Index i = site(threadIdx.x, blockIdx.x, blockIdx.y);
  const float rate = from[i].solid != 0 ? 0 : 0.6F;
#pragma unroll
  for (int q = 0; q < directions; ++q) {
    to[i].f[q] = f[q] + rate * (density / directions - f[q]);
  }
}

template <class Motes>
__global__ void fill(Motes p) {
  const Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  p[i] = {0, 0, 1, 2, static_cast<float>(i * 2654435761U >> 13U & 1U)};
}

using Zipped = thrust::tuple<float, float, float, float, float>;

struct Energy {
  LAYOUTBENCH_HD float operator()(const Mote& p) const { return p.m * (p.vx * p.vx + p.vy * p.vy); }
  LAYOUTBENCH_HD float operator()(const Zipped& p) const {
    return (*this)(Mote{0, 0, thrust::get<2>(p), thrust::get<3>(p), thrust::get<4>(p)});
  }
};

struct HasMass {
  LAYOUTBENCH_HD bool operator()(const Mote& p) const { return p.m > 0; }
  LAYOUTBENCH_HD bool operator()(const Zipped& p) const { return thrust::get<4>(p) > 0; }
};

Mote* by_hand(View<Mote, Aos> v) { return v.begin(); }
Lattice* by_hand(View<Lattice, Aos> v) { return v.begin(); }
LatticeArrays by_hand(View<Lattice, Soa> v) {
  return {column<&Lattice::f>(v, 0), column<&Lattice::solid>(v)};
}
MoteArrays by_hand(View<Mote, Soa> v) {
  return {column<&Mote::x>(v), column<&Mote::y>(v), column<&Mote::vx>(v), column<&Mote::vy>(v),
          column<&Mote::m>(v)};
}

Mote* iterator(Mote* p) { return p; }
auto iterator(MoteArrays a) { return thrust::make_zip_iterator(a.x, a.y, a.vx, a.vy, a.m); }

template <class Layout>
bool check() {
  constexpr int count = 1 << 26;
  Buffer<Mote, Layout> motes(count), kept(count);
  Buffer<Lattice, Layout> now(sites), next(sites);
  const detail::Bytes scratch(Index{1} << 24U, detail::DeviceMemory{});
  const detail::Bytes answer(sizeof(Index), detail::DeviceMemory{});
  fill<<<count / 256, 256>>>(motes.view());

  const auto drifting = [](auto p) {
    return [=] { drift<<<count / 256, 256>>>(p, count, 0.01F); };
  };
  const auto stepping = [](auto from, auto to) {
    return [=] { stream_and_collide<<<dim3(size_y, size_z), size_x>>>(from, to); };
  };
  const auto summing = [&](auto first) {
    return [&, first] {
      std::size_t bytes = scratch.size();
      LAYOUTBENCH_DETAIL_CUDA(cub::DeviceReduce::Sum(
          scratch.data(), bytes, thrust::make_transform_iterator(first, Energy{}),
          reinterpret_cast<float*>(answer.data()), count));
    };
  };
  const auto selecting = [&](auto first, auto out) {
    return [&, first, out] {
      std::size_t bytes = scratch.size();
      LAYOUTBENCH_DETAIL_CUDA(cub::DeviceSelect::If(scratch.data(), bytes, first, out,
                                                    reinterpret_cast<int*>(answer.data()), count,
                                                    HasMass{}));
    };
  };
  const auto all = motes.view();
  const auto plain = iterator(by_hand(all));
  std::printf("%s\n", Layout::name);
  bool good = within(1.01, "  drift", drifting(all), drifting(by_hand(all)));
  good &= within(1.01, "  D3Q19", stepping(now.view(), next.view()),
                 stepping(by_hand(now.view()), by_hand(next.view())));
  good &= within(1.03, "  cub::DeviceReduce", summing(all.begin()), summing(plain));
  good &= within(1.03, "  cub::DeviceSelect", selecting(all.begin(), kept.view().begin()),
                 selecting(plain, iterator(by_hand(kept.view()))));
  return good;
}

}  // namespace checks

int main() try {
  const bool aos = checks::check<layoutbench::Aos>();
  return checks::check<layoutbench::Soa>() && aos ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
