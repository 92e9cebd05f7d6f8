// All-pairs gravity in two dimensions: bound by arithmetic, so the layout hardly matters.

#include <cmath>
#include <layoutbench/benchmark.hpp>

#include "body.hpp"

namespace workloads {

LAYOUTBENCH_HD inline float inverse_root(float value) {
#ifdef __CUDA_ARCH__
  // rsqrtf spends three more instructions on denormal values, which softening rules out.
  float root;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(value));
  return root;
#else
  return 1 / std::sqrt(value);
#endif
}

struct Gravity {
  using Record = Body;
  using Reads = layoutbench::Fields<&Body::x, &Body::y, &Body::m>;
  using Updates = layoutbench::Fields<&Body::vx, &Body::vy>;
  struct Params {
    float dt = 0.1F;
    float softening_squared = 0.01F;
  };
  struct Accumulator {
    float x, y;
  };

  static constexpr bool brief = true;
  static constexpr layoutbench::Index max_records = 1U << 17U;

  LAYOUTBENCH_HD void pair(Accumulator& sum, const Body& self, const Body& other,
                           const Params& p) const {
    const float dx = other.x - self.x;
    const float dy = other.y - self.y;
    const float inverse = inverse_root(dx * dx + (dy * dy + p.softening_squared));
    const float pull = other.m * inverse * (inverse * inverse);
    sum.x += dx * pull;
    sum.y += dy * pull;
  }

  LAYOUTBENCH_HD void finish(Body& self, const Accumulator& sum, const Params& p) const {
    self.vx += sum.x * p.dt;
    self.vy += sum.y * p.dt;
  }

  /// The total mass is about 1 at any size.
  static void init(Body& b, const layoutbench::Place& at, layoutbench::Random& /*random*/) {
    b.m /= static_cast<float>(at.count);
  }
};

LAYOUTBENCH_WORKLOAD(Gravity, "nbody");

}  // namespace workloads
