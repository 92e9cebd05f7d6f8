// Writes a made-up trace of `Garden` in workload.cu, which only a GPU could record: each thread
// loads `kind` and `plot` of a seed that is far from its neighbour's.

#include "bench/traffic/trace.hpp"

int main(int /*argc*/, char** argv) {
  using namespace layoutbench::detail;
  using layoutbench::Index;
  constexpr Index seeds = Index{1} << 22U;
  constexpr std::uint32_t sampled_warps = 64;
  constexpr std::uint32_t all_lanes = ~0U;
  const TracedCollection seed{seeds, {1, 4, 4, 8, 4}};

  TracedLaunch launch{.kernel = "grow", .warps = seeds / warp_lanes};
  for (std::uint32_t warp = 0; warp < sampled_warps; ++warp) {
    for (const Index column : {0, 4}) {
      const Index bytes = seed.column_bytes[column];
      launch.requests.push_back({0, warp / 8, warp, all_lanes,
                                 static_cast<std::uint32_t>(launch.touches.size()),
                                 static_cast<std::uint16_t>(bytes), Operation::load});
      for (Index thread = warp * warp_lanes; thread < (warp + 1) * warp_lanes; ++thread) {
        launch.touches.push_back({0, column, thread * 2027 % seeds * bytes});
      }
    }
  }
  launch.totals = {{0, 0, Operation::load, seeds}, {0, 4, Operation::load, 4.0 * seeds}};

  const Multiprocessors cores{
      .count = 128, .cycles_per_second = 1e9, .most_warps = 64, .l1_bytes = Index{1} << 18U};
  const Machine machine{cores, 1e12, Index{1} << 16U};
  save_trace({machine, {seed, {1, {4}}, {2, {4, 4}}}, {launch}}, argv[1]);
}
