// Bodies on which generic code can be slower than a person's, each beside a hand-written twin.
//
//     scripts/run.sh tools/benchmarks/fairness.cu --benchmark_filter=^kernel/.*cold
//     .venv/bin/python -m tools.audit.check_twins results/latest/result.json

#include <layoutbench/benchmark.hpp>

#ifdef __CUDACC__
#include "fairness_twins.hpp"

namespace fairness {

using layoutbench::Fields;

LAYOUTBENCH_RECORD(Link, length, rest);
LAYOUTBENCH_RECORD(Chain, forces, links);
LAYOUTBENCH_RECORD(Spectrum, bands);
LAYOUTBENCH_RECORD(Herd, prey, hunters);
LAYOUTBENCH_RECORD(Drop, position, velocity, age);

struct Large {
  static std::vector<Index> sizes() { return {Index{1} << 24U}; }
};

/// Declares `links` as updated, and changes only half of their columns.
struct Pull : Large {
  using Record = Chain;
  using Reads = Fields<&Chain::forces>;
  using Updates = Fields<&Chain::links>;
  struct Params {
    float rate = 0.125F;
  };

  LAYOUTBENCH_HD void operator()(Chain& c, const Params& p) const {
    for (int k = 0; k < 2; ++k) {
      c.links[k].length += p.rate * (c.forces[2 * k] + c.forces[2 * k + 1]);
    }
  }

  static auto twins() { return std::vector{twin<Params, PullSoa>("soa")}; }
};
LAYOUTBENCH_WORKLOAD(Pull, "unchanged_columns");

/// Returns 80 bytes.
struct Amplify : Large {
  using Record = Spectrum;
  using Reads = Fields<&Spectrum::bands>;
  struct Params {
    float gain = 2;
  };

  LAYOUTBENCH_HD Spectrum operator()(const Spectrum& s, const Params& p) const {
    Spectrum out;
    for (int k = 0; k < band_count; ++k) {
      out.bands[k] = p.gain * s.bands[k];
    }
    return out;
  }

  static auto twins() { return std::vector{twin<Params, AmplifySoa>("soa")}; }
};
LAYOUTBENCH_WORKLOAD(Amplify, "returned_struct");

/// Only stores, with arithmetic that the compiler may put between the two.
struct Breed : Large {
  using Record = Herd;
  using Writes = Fields<&Herd::prey, &Herd::hunters>;
  struct Params {
    std::int64_t most = 100000;
  };

  LAYOUTBENCH_HD void operator()(Herd& h, const Params& p, const layoutbench::Place& at) const {
    h = herd_at(at.index, p.most);
  }

  static auto twins() { return std::vector{twin<Params, BreedAos>("aos")}; }
};
LAYOUTBENCH_WORKLOAD(Breed, "stores_only");

/// Has `float3` in the record and in the parameters.
struct Rain : Large {
  using Record = Drop;
  using Updates = Fields<&Drop::position, &Drop::velocity>;
  struct Params {
    float3 gravity{0.5F, -9.8F, 0.25F};
    float dt = 0.01F;
  };

  LAYOUTBENCH_HD void operator()(Drop& d, const Params& p) const {
    d.velocity = advanced(d.velocity, p.gravity, p.dt);
    d.position = advanced(d.position, d.velocity, p.dt);
  }

  static auto twins() {
    return std::vector{twin<Params, RainAos>("aos"), twin<Params, RainSoa>("soa")};
  }
};
LAYOUTBENCH_WORKLOAD(Rain, "vector_members");

}  // namespace fairness
#endif
