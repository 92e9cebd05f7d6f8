// A user's file for batch.cu: a mix, a program with two record types, and a workload left alone.

#include <layoutbench/benchmark.hpp>

namespace {

using layoutbench::Fields;
using layoutbench::Index;

struct Seed {
  char kind;
  float place[2];
  double mass;
  int plot;
};
LAYOUTBENCH_RECORD(Seed, kind, place, mass, plot);

struct Plot {
  float water, light;
};
LAYOUTBENCH_RECORD(Plot, water, light);

template <int Axis>
struct Fall {
  static constexpr const char* name = Axis == 0 ? "across" : "down";
  static constexpr double weight = 1 + Axis;

  using Record = Seed;
  using Reads = Fields<&Seed::mass>;
  using Updates = Fields<&Seed::place>;

  LAYOUTBENCH_HD void operator()(Seed& s) const { s.place[Axis] += static_cast<float>(s.mass); }
};

struct Grow {
  LAYOUTBENCH_HD void operator()(Index i, auto seeds, auto plots) const {
    seeds[i].mass += plots[seeds[i].plot].water;
  }
};

struct Garden {
  using Collections = layoutbench::Collections<Seed, int, Plot>;

  void fill(layoutbench::Setup& setup, std::vector<Seed>& seeds, std::vector<int>& unused,
            std::vector<Plot>& plots) {
    plots = {{1, 2}, {3, 4}};
    unused.resize(1);
    for (Index i = 0; i < setup.count(); ++i) {
      seeds.push_back({'a', {1, 2}, static_cast<double>(i), static_cast<int>(i % 2)});
    }
  }

  void step(auto seeds, auto /*unused*/, auto plots, const auto& on) const {
    on.for_each(seeds.size(), Grow{}, seeds, plots);
  }
};

}  // namespace

LAYOUTBENCH_WORKLOAD(layoutbench::Mix<Fall<0>, Fall<1>>, "fall (v1.2+)");
LAYOUTBENCH_WORKLOAD(Fall<1>, "down");
LAYOUTBENCH_PROGRAM(Garden, "garden");
