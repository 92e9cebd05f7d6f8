// Programs that are right. They run on both backends, but for `own_kernels` and `configured`.

#include <layoutbench/benchmark.hpp>

namespace steps {

using layoutbench::atomic_add;
using layoutbench::Index;

struct Grain {
  float x, v;
  int cell;
};
LAYOUTBENCH_RECORD(Grain, x, v, cell);

struct Bin {
  float mass[2];
  int grains;
};
LAYOUTBENCH_RECORD(Bin, mass, grains);

inline void fill_grains(layoutbench::Setup& setup, std::vector<Grain>& grains, Index cells) {
  auto random = setup.random();
  grains.resize(setup.count());
  for (Grain& grain : grains) {
    grain = {static_cast<float>(random.uniform(0, 1)), static_cast<float>(random.uniform(-1, 1)),
             static_cast<int>(random.below(cells))};
  }
}

struct Push {
  float dt;

  LAYOUTBENCH_HD void operator()(Index i, auto grains) const { grains[i].x += grains[i].v * dt; }
};

struct Deposit {
  LAYOUTBENCH_HD void operator()(Index i, auto grains, auto bins, double* total) const {
    atomic_add(&bins[grains[i].cell].mass[i % 2], grains[i].x);
    atomic_add(&bins[grains[i].cell].grains, 1);
    atomic_add(total, grains[i].x);
  }
};

/// Two record types, a plain array, an axis, and what `fill` leaves in the object.
struct Sand {
  using Collections = layoutbench::Collections<Grain, Bin, double>;

  float dt = 0;

  static std::vector<layoutbench::Axis> axes() { return {{"bins", {"few", "many"}}}; }

  void fill(layoutbench::Setup& setup, std::vector<Grain>& grains, std::vector<Bin>& bins,
            std::vector<double>& total) {
    dt = 0.25F;
    bins.resize(setup.choice("bins") == "few" ? 3 : setup.count() / 4 + 1);
    total.resize(1);
    fill_grains(setup, grains, bins.size());
  }

  void step(auto grains, auto bins, auto total, const auto& on) const {
    on.for_each(grains.size(), Push{dt}, grains);
    on.for_each(grains.size(), Deposit{}, grains, bins, total);
    on.for_each(grains.size(), Push{dt}, grains);
  }
};

struct Keep {
  layoutbench::Array<float> limits;

  LAYOUTBENCH_HD void operator()(Index i, auto from, auto to, auto length) const {
    if (from[i].x > limits[i % limits.size]) {
      to[atomic_add(&length[0], 1)] = from[i];
    }
  }
};

/// A queue of the same type as its source, an empty collection, a side array and a layout of its
/// own.
struct Sieve {
  using Collections =
      layoutbench::Collections<Grain, layoutbench::Unordered<Grain>, std::uint64_t, Grain>;
  using MoreLayouts =
      layoutbench::Layouts<layoutbench::Groups<layoutbench::Fields<&Grain::x, &Grain::v>>>;
  static constexpr Index max_records = Index{1} << 20U;

  Keep keep;

  void fill(layoutbench::Setup& setup, std::vector<Grain>& from, std::vector<Grain>& to,
            std::vector<std::uint64_t>& length, std::vector<Grain>& /*empty*/) {
    fill_grains(setup, from, 100);
    from[0].x = 1;
    to.resize(from.size());
    length.resize(1);
    std::ranges::fill(setup.allocate(keep.limits, 5), 0.5F);
  }

  void step(auto from, auto to, auto length, auto /*empty*/, const auto& on) const {
    on.for_each(from.size(), keep, from, to, length);
  }
};

#ifdef __CUDACC__
template <class Grains>
__global__ void push(Grains grains) {
  if (const auto i = blockIdx.x * blockDim.x + threadIdx.x; i < grains.size()) {
    grains[i].x += grains[i].v;
  }
}

static __global__ void linger() { __nanosleep(1000000); }

/// Its later launches are in the default stream. They must be ordered with the first.
struct OwnKernels {
  using Collections = layoutbench::Collections<Grain>;

  static void fill(layoutbench::Setup& setup, std::vector<Grain>& grains) {
    fill_grains(setup, grains, 1);
  }

  static void step(auto grains, layoutbench::Stream stream) {
    const auto blocks = static_cast<unsigned>((grains.size() + 255) / 256);
    push<<<blocks, 256, 0, stream>>>(grains);
    push<<<blocks, 256>>>(grains);
    linger<<<1, 1>>>();
  }
};
LAYOUTBENCH_PROGRAM(OwnKernels, "own_kernels");

__constant__ float time_step;

#pragma nv_diag_suppress 20091
struct PushBySetting {
  LAYOUTBENCH_HD void operator()(Index i, auto grains) const { grains[i].x += 1 + time_step; }
};

/// On the host, its setting would read as zero.
struct Configured {
  using Collections = layoutbench::Collections<Grain>;

  static void fill(layoutbench::Setup& setup, std::vector<Grain>& grains) {
    fill_grains(setup, grains, 1);
    constexpr float half = 0.5F;
    cudaMemcpyToSymbol(time_step, &half, sizeof(half));
  }

  static void step(auto grains, const auto& on) {
    on.for_each(grains.size(), PushBySetting{}, grains);
  }
};
LAYOUTBENCH_PROGRAM(Configured, "configured");
#endif

LAYOUTBENCH_PROGRAM(Sand, "sand");
LAYOUTBENCH_PROGRAM(Sieve, "sieve");

}  // namespace steps
