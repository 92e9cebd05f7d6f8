// Updates the first 1, 2, 4, 8 or 16 floats of a 16-float record: where AoS catches up.

#include <layoutbench/benchmark.hpp>

namespace workloads {

/// Each array doubles the floats before it, so the first members make up each share.
struct Sixteen {
  float a[1], b[1], c[2], d[4], e[8];
};
LAYOUTBENCH_RECORD(Sixteen, a, b, c, d, e);

template <auto... Members>
struct Relax {
  using Record = Sixteen;
  using Updates = layoutbench::Fields<Members...>;
  /// Values approach 2, so they stay normal however often this runs.
  struct Params {
    float keep = 0.5F;
    float add = 1;
  };

  static constexpr bool brief = true;

  static std::vector<layoutbench::Axis> axes() {
    return {{"touched", {std::to_string(1U << (sizeof...(Members) - 1))}}};
  }

  template <std::size_t Size>
  LAYOUTBENCH_HD static void relax(float (&values)[Size], const Params& p) {
    for (float& value : values) {
      value = value * p.keep + p.add;
    }
  }

  LAYOUTBENCH_HD void operator()(Sixteen& s, const Params& p) const { (relax(s.*Members, p), ...); }
};

using Touch1 = Relax<&Sixteen::a>;
using Touch2 = Relax<&Sixteen::a, &Sixteen::b>;
using Touch4 = Relax<&Sixteen::a, &Sixteen::b, &Sixteen::c>;
using Touch8 = Relax<&Sixteen::a, &Sixteen::b, &Sixteen::c, &Sixteen::d>;
using Touch16 = Relax<&Sixteen::a, &Sixteen::b, &Sixteen::c, &Sixteen::d, &Sixteen::e>;

LAYOUTBENCH_WORKLOAD(Touch1, "fields");
LAYOUTBENCH_WORKLOAD(Touch2, "fields");
LAYOUTBENCH_WORKLOAD(Touch4, "fields");
LAYOUTBENCH_WORKLOAD(Touch8, "fields");
LAYOUTBENCH_WORKLOAD(Touch16, "fields");

}  // namespace workloads
