// Monte Carlo neutron transport: each look-up searches the table of every nuclide in a material for
// an energy, and interpolates five cross-sections. It shows plain arrays, which keep their layout.
//
//     scripts/run.sh examples/programs/cross_sections.cu

#include <algorithm>
#include <layoutbench/benchmark.hpp>
#include <random>

namespace xs {

constexpr int tables = 355;
constexpr int reactions = 5;

struct Point {
  double energy;
  double cross_section[reactions];
};
LAYOUTBENCH_RECORD(Point, energy, cross_section);

// These two have no LAYOUTBENCH_RECORD, so they are plain arrays.

struct Nuclide {
  double density;
  /// Its table, within all points.
  unsigned first, last;
};

struct Lookup {
  double energy;
  /// The nuclides of its material.
  unsigned begin, end;
};

__device__ inline void interpolate(double (&sums)[reactions], const Point& low, const Point& high,
                                   double energy, double density) {
  const double share = (energy - low.energy) / (high.energy - low.energy);
  for (int r = 0; r < reactions; ++r) {
    const double rise = high.cross_section[r] - low.cross_section[r];
    sums[r] += density * (low.cross_section[r] + share * rise);
  }
}

__device__ inline double total(const double (&sums)[reactions]) {
  return sums[0] + sums[1] + sums[2] + sums[3] + sums[4];
}

template <class Points>
__global__ void look_up(Points points, const Nuclide* nuclides, const Lookup* lookups,
                        double* totals, std::size_t count) {
  const std::size_t i = blockIdx.x * std::size_t{blockDim.x} + threadIdx.x;
  if (i < count) {
    const Lookup lookup = lookups[i];
    double sums[reactions]{};
    for (unsigned k = lookup.begin; k < lookup.end; ++k) {
      auto [density, low, high] = nuclides[k];
      while (high - low > 1) {
        const unsigned middle = (low + high) / 2;
        (points[middle].energy > lookup.energy ? high : low) = middle;
      }
      interpolate(sums, points[low], points[high], lookup.energy, density);
    }
    totals[i] = total(sums);
  }
}

struct Program {
  using Collections = layoutbench::Collections<Point, Nuclide, Lookup, double>;
  /// The points of all tables. There are as many look-ups.
  static std::vector<layoutbench::Index> sizes() { return {tables * 11303}; }
  static constexpr layoutbench::Index max_records = 1 << 30;

  void fill(layoutbench::Setup& setup, std::vector<Point>& points, std::vector<Nuclide>& nuclides,
            std::vector<Lookup>& lookups, std::vector<double>& totals) {
    layoutbench::Random random = setup.random();
    const unsigned length = std::max<unsigned>(setup.count() / tables, 2);
    points.resize(tables * length);
    for (std::size_t i = 0; i < points.size(); ++i) {
      points[i].energy = (i % length + random.uniform(-0.3, 0.3)) / (length - 1);
      for (double& value : points[i].cross_section) {
        value = random.uniform(1, 2);
      }
    }

    // A reactor: how many nuclides each material has, from the fuel on, and how often it is met.
    const unsigned ingredients[] = {321, 5, 4, 27, 21, 9};
    std::discrete_distribution<int> pick_material({14, 5, 41, 15, 21, 4});
    std::vector<unsigned> starts{0};
    for (const unsigned count : ingredients) {
      const auto first_table = static_cast<unsigned>(random.below(tables));
      for (unsigned k = 0; k < count; ++k) {
        const unsigned first = (first_table + k) % tables * length;
        nuclides.push_back({random.uniform(0.1, 1), first, first + length - 1});
      }
      starts.push_back(nuclides.size());
    }

    lookups.resize(setup.count());
    for (Lookup& lookup : lookups) {
      const int material = pick_material(random);
      lookup = {random.uniform(0, 1), starts[material], starts[material + 1]};
    }
    totals.resize(lookups.size());
  }

  void step(auto points, auto nuclides, auto lookups, auto totals,
            layoutbench::Stream stream) const {
    look_up<<<(lookups.size() + 255) / 256, 256, 0, stream>>>(points, nuclides, lookups, totals,
                                                              lookups.size());
  }

  static std::vector<layoutbench::StepTwin<Program>> twins();
};

}  // namespace xs

#include "cross_sections_twins.hpp"

LAYOUTBENCH_PROGRAM(xs::Program, "xs_lookup");
