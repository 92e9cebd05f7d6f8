// Reads whole records through an index. The less local the index, the more AoS gains: a record is
// one or two fetches from DRAM, where SoA needs one for each field.

#include <algorithm>
#include <layoutbench/benchmark.hpp>
#include <numeric>

#include "body.hpp"

namespace workloads {

struct Gather {
  using Record = Body;
  using Reads = layoutbench::Fields<&Body::x, &Body::y, &Body::vx, &Body::vy, &Body::m>;
  struct Params {
    layoutbench::Array<std::uint32_t> index;
  };

  static constexpr bool brief = true;
  static constexpr layoutbench::Index max_records = layoutbench::Index{1} << 32U;
  static constexpr std::size_t local_window = 1024;

  static std::vector<layoutbench::Axis> axes() {
    return {{"index", {"sequential", "local", "random"}}};
  }

  static void prepare(Params& p, layoutbench::Setup& setup) {
    const std::span index = setup.allocate(p.index, setup.count());
    layoutbench::Random random = setup.random();
    std::iota(index.begin(), index.end(), 0U);
    if (setup.choice("index") == "local") {
      for (std::size_t first = 0; first < index.size(); first += local_window) {
        std::ranges::shuffle(index.subspan(first, std::min(local_window, index.size() - first)),
                             random);
      }
    } else if (setup.choice("index") == "random") {
      std::ranges::generate(index, [&] { return random.below(index.size()); });
    }
  }

  /// Returns the energy of the body that the index names.
  LAYOUTBENCH_HD float operator()(const Body& /*own*/, const Params& p, const auto& at) const {
    const Body b = at.load(p.index[at.index]);
    return b.m * (b.x * b.x + b.y * b.y + b.vx * b.vx + b.vy * b.vy);
  }
};

LAYOUTBENCH_WORKLOAD(Gather, "gather");

}  // namespace workloads
