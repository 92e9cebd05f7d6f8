// Particles drift: a kernel that streams, reads four fields of five and writes two.

#include <layoutbench/benchmark.hpp>

#include "drift_twins.hpp"

namespace workloads {

struct Drift {
  using Record = Body;
  using Reads = layoutbench::Fields<&Body::vx, &Body::vy>;
  using Updates = layoutbench::Fields<&Body::x, &Body::y>;
  struct Params {
    float dt = 0.01F;
  };

  LAYOUTBENCH_HD void operator()(Body& b, const Params& p) const {
    b.x += b.vx * p.dt;
    b.y += b.vy * p.dt;
  }

  static auto twins() { return drift_twins<Params>(); }
};

LAYOUTBENCH_WORKLOAD(Drift, "drift");

}  // namespace workloads
