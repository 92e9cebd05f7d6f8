// A grid of doubles, at a width whose rows are aligned and at one whose rows are not: what a pitch
// buys over dense rows.

#include <layoutbench/benchmark.hpp>

namespace workloads {

struct Site {
  double value, next;
};
LAYOUTBENCH_RECORD(Site, value, next);

struct OnSites {
  using Record = Site;

  static constexpr bool grid = true;
  static constexpr bool brief = true;

  static std::vector<layoutbench::Axis> axes_of(const char* op) {
    return {{"op", {op}}, {"width", {"8192", "8191"}}};
  }

  static layoutbench::Index width(const layoutbench::Setup& setup) {
    return std::stoul(setup.choice("width"));
  }
};

/// Five points; a site on the edge stands in for the neighbour that it lacks.
struct Stencil : OnSites {
  using Reads = layoutbench::Fields<&Site::value>;
  using Writes = layoutbench::Fields<&Site::next>;
  struct Params {
    double rate = 0.2;
  };

  static auto axes() { return axes_of("stencil"); }

  LAYOUTBENCH_HD void operator()(Site& s, const Params& p, const auto& at) const {
    const double around = at.load(at.row - (at.row > 0), at.column).value +
                          at.load(at.row + (at.row + 1 < at.height), at.column).value +
                          at.load(at.row, at.column - (at.column > 0)).value +
                          at.load(at.row, at.column + (at.column + 1 < at.width)).value;
    s.next = s.value + p.rate * (around - 4 * s.value);
  }
};

struct FirstColumn : OnSites {
  using Updates = layoutbench::Fields<&Site::value>;
  struct Params {
    double add = 40000;
  };

  static constexpr layoutbench::Index columns = 1;

  static auto axes() { return axes_of("first_column"); }

  LAYOUTBENCH_HD void operator()(Site& s, const Params& p) const { s.value += p.add; }
};

LAYOUTBENCH_WORKLOAD(Stencil, "grid");
LAYOUTBENCH_WORKLOAD(FirstColumn, "grid");

}  // namespace workloads
