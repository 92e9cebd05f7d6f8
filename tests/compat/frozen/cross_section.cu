// A Monte Carlo code looks up cross-sections: each thread reads one whole record, at random.
//
//     scripts/run.sh examples/cross_section.cu

#include <layoutbench/benchmark.hpp>

struct GridPoint {
  double energy, total, elastic, absorption, fission, nu_fission;
};
LAYOUTBENCH_RECORD(GridPoint, energy, total, elastic, absorption, fission, nu_fission);

struct LookUp {
  using Record = GridPoint;
  using Reads =
      layoutbench::Fields<&GridPoint::energy, &GridPoint::total, &GridPoint::elastic,
                          &GridPoint::absorption, &GridPoint::fission, &GridPoint::nu_fission>;
  struct Params {
    layoutbench::Array<std::uint32_t> point;
  };

  static void prepare(Params& p, layoutbench::Setup& setup) {
    layoutbench::Random random = setup.random();
    for (std::uint32_t& point : setup.allocate(p.point, setup.count())) {
      point = static_cast<std::uint32_t>(random.below(setup.count()));
    }
  }

  LAYOUTBENCH_HD double operator()(const GridPoint& /*own*/, const Params& p,
                                   const auto& at) const {
    const GridPoint g = at.load(p.point[at.index]);
    return g.energy * (g.elastic + g.absorption + g.fission * g.nu_fission) / g.total;
  }
};
LAYOUTBENCH_WORKLOAD(LookUp, "cross_section");
