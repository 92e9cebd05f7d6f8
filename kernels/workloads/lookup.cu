// Reads a 2 KB table of parameters, with all lanes of a warp on one entry or each on its own. The
// constant bank, which also holds arguments, serves one address at a time.

#include <layoutbench/benchmark.hpp>

namespace workloads {

struct Query {
  std::uint32_t key;
  float sum;
};
LAYOUTBENCH_RECORD(Query, key, sum);

struct Lookup {
  using Record = Query;
  using Reads = layoutbench::Fields<&Query::key>;
  using Writes = layoutbench::Fields<&Query::sum>;

  static constexpr std::uint32_t entries = 512;
  static constexpr std::uint32_t reads = 32;

  struct Params {
    /// The bits of the key that count: none, or all.
    std::uint32_t key_mask = 0;
    layoutbench::Table<float, entries> table;
  };
  using Tables = layoutbench::Fields<&Params::table>;

  static constexpr bool brief = true;
  static constexpr layoutbench::Index max_records = 1U << 22U;

  static std::vector<layoutbench::Axis> axes() { return {{"access", {"uniform", "divergent"}}}; }

  static void init(Query& q, const layoutbench::Place& /*at*/, layoutbench::Random& random) {
    q.key = static_cast<std::uint32_t>(random.below(entries));
  }

  static void prepare(Params& p, layoutbench::Setup& setup) {
    layoutbench::Random random = setup.random();
    p.key_mask = setup.choice("access") == "uniform" ? 0 : entries - 1;
    for (std::uint32_t e = 0; e < entries; ++e) {
      p.table[e] = static_cast<float>(random.uniform(0.5, 1.5));
    }
  }

  LAYOUTBENCH_HD void operator()(Query& q, const Params& p, const auto& at) const {
    float sum = 0;
    for (std::uint32_t r = 0; r < reads; ++r) {
      sum += at.table(p.table)[((q.key & p.key_mask) + 17 * r) % entries];
    }
    q.sum = sum;
  }
};

LAYOUTBENCH_WORKLOAD(Lookup, "lookup");

}  // namespace workloads
