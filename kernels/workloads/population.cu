// Rabbits and hyenas, with a row for each region and a column for each year. In `blocks` every
// region has its own struct of pointers, and the kernel shows what following them costs.

#include <layoutbench/benchmark.hpp>

namespace workloads {

struct Census {
  std::int64_t rabbits, hyenas;
};
LAYOUTBENCH_RECORD(Census, rabbits, hyenas);

struct Population {
  using Record = Census;
  using Writes = layoutbench::Fields<&Census::rabbits, &Census::hyenas>;
  struct Params {
    std::int64_t most_rabbits = 100000;
    std::int64_t fewest_hyenas = 2;
  };

  static constexpr bool grid = true;
  static constexpr bool brief = true;

  static layoutbench::Index width(const layoutbench::Setup& /*setup*/) { return 1024; }

  LAYOUTBENCH_HD void operator()(Census& c, const Params& p, const layoutbench::Place& at) const {
    const layoutbench::Index born = (at.row + 1) * at.column * at.column;
    const auto rabbits = static_cast<std::int64_t>(born);
    const auto hyenas = static_cast<std::int64_t>(born / 10);
    c.rabbits = rabbits < p.most_rabbits ? rabbits : p.most_rabbits;
    c.hyenas = hyenas > p.fewest_hyenas ? hyenas : p.fewest_hyenas;
  }
};

LAYOUTBENCH_WORKLOAD(Population, "population");

}  // namespace workloads
