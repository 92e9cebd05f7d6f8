// Made-up recordings with known answers, from raw addresses to the counts of a layout.

#include <gtest/gtest.h>

#include <layoutbench/layouts/aos.hpp>
#include <layoutbench/layouts/aos_aligned.hpp>
#include <layoutbench/layouts/aosoa.hpp>
#include <layoutbench/layouts/groups.hpp>
#include <layoutbench/layouts/soa.hpp>
#include <random>

#include "bench/traffic/replay.hpp"
#include "bench/traffic/resolve.hpp"

namespace trace_test {

using namespace layoutbench;
using namespace layoutbench::detail;

struct Dot {
  float x, y, vx, vy, mass;
};
LAYOUTBENCH_RECORD(Dot, x, y, vx, vy, mass);
enum DotColumn : Index { x, y, vx, vy, mass };

constexpr Operation load = Operation::load;
constexpr Operation store = Operation::store;
constexpr Operation atomic = Operation::atomic;
constexpr Index dots = Index{1} << 20U;
constexpr Index sampled_warps = 16;
constexpr double warps = dots / 32.0;
constexpr Index idle = ~Index{0};
constexpr Index soa_start = Index{1} << 32U;
constexpr AddressRange table{Index{1} << 36U, (Index{1} << 36U) + 4096};

constexpr Multiprocessors gpu{
    .count = 128, .cycles_per_second = 1e9, .most_warps = 64, .l1_bytes = Index{1} << 18U};

template <class Layout>
Placement placed() {
  return placement_of(scheme_of<Layout, Dot>, dots);
}

Index own(Index thread) { return thread; }
Index scattered(Index thread) { return thread * 2027; }

/// A launch with a thread for each dot, of which one stretch is sampled.
class Recording {
 public:
  /// Each thread touches the record that `record_of` gives, unless that is `idle`.
  Recording& add(Operation operation, Index column,
                 const std::function<Index(Index)>& record_of = own, Index bytes = 4) {
    const Index start = column > mass ? table.start : soa_start + column * dense_capacity(dots) * 4;
    for (Index warp = 0; warp < sampled_warps; ++warp) {
      RawRequest request{
          warp, 0, static_cast<std::uint16_t>(bytes), static_cast<std::uint16_t>(operation), {}};
      for (Index lane = 0; lane < 32; ++lane) {
        if (const Index record = record_of(32 * warp + lane); record != idle) {
          request.lanes |= 1U << lane;
          request.addresses[lane] = start + 4 * record;
          raw_.totals[3 * column + request.operation] += bytes * dots / 32 / sampled_warps;
        }
      }
      raw_.requests.push_back(request);
    }
    return *this;
  }

  [[nodiscard]] Trace trace(Index l2_bytes = Index{1} << 16U) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const Mapping soa = placed_at(placed<Soa>().mapping, reinterpret_cast<void*>(soa_start));
    Resolver resolver({&soa, 1}, [](Index) { return table; });
    return resolver.resolve({gpu, 1e12, l2_bytes, 64}, {raw_});
  }

 private:
  RawLaunch raw_{"", "_ZN3app4pushIfEEvT_", dots / 256, 8, 1, std::vector<Index>(18), 0, {0}};
};

template <class Layout>
Counts counts_in(const Trace& trace) {
  const Placement placement = placed<Layout>();
  return Replay(trace).counts({&placement, 1}).at(0);
}

Trace drift() {
  return Recording()
      .add(load, x)
      .add(load, vx)
      .add(store, x)
      .add(load, y)
      .add(load, vy)
      .add(store, y)
      .trace();
}

TEST(Trace, DriftTakesTwentySectorsARequestInAosAndFourInSoa) {
  const Counts aos = counts_in<Aos>(drift());
  const Counts soa = counts_in<Soa>(drift());
  EXPECT_EQ(aos.requests[0], 4 * warps);
  EXPECT_EQ(aos.sectors[0], 20 * aos.requests[0]);
  EXPECT_EQ(aos.sectors[1], 20 * 2 * warps);
  EXPECT_EQ(soa.sectors[0], 4 * 4 * warps);
  EXPECT_EQ(aos.dram_bytes, 40.0 * dots);
  EXPECT_EQ(soa.dram_bytes, 24.0 * dots);
  // L1 serves three loads of four, and passes both stores on.
  EXPECT_EQ(aos.l2_bytes, 60.0 * dots);
  EXPECT_DOUBLE_EQ(soa.dram_seconds, 24e-12 * dots);
  EXPECT_LT(soa.cost_seconds, aos.cost_seconds);
}

TEST(Trace, ColumnsShareAnAccessOnlyWhereTheCompilerKnowsTheAlignment) {
  using Four = Fields<&Dot::x, &Dot::y, &Dot::vx, &Dot::vy>;
  EXPECT_EQ(counts_in<Groups<Four>>(drift()).requests[0], 4 * warps);
  const Counts padded = counts_in<Groups<Padded<Four>>>(drift());
  EXPECT_EQ(padded.requests[0], warps);
  EXPECT_EQ(padded.sectors[0], 16 * warps);
  EXPECT_EQ(padded.requests[1], warps);

  const Trace three = Recording().add(load, x).add(load, y).add(load, vx).trace();
  EXPECT_EQ((counts_in<Groups<Padded<Fields<&Dot::x, &Dot::y, &Dot::vx>>>>(three).requests[0]),
            warps);
  EXPECT_EQ(counts_in<AosAligned>(three).requests[0], 2 * warps);
  const Trace apart = Recording().add(load, x).add(load, y, scattered).trace();
  EXPECT_EQ(counts_in<AosAligned>(apart).requests[0], 2 * warps);
}

TEST(Trace, AViewKnowsTheAlignmentOfAllButAnArrayOfStructs) {
  const auto loads = [trace = drift()](const Placement& placement) {
    const Placement viewed = seen_through_view(placement);
    return Replay(trace).counts({&viewed, 1}).at(0).requests[0];
  };
  EXPECT_EQ(loads(placed<Groups<Fields<&Dot::x, &Dot::y, &Dot::vx, &Dot::vy>>>()), warps);
  EXPECT_EQ(loads(placed<Aos>()), 4 * warps);
  EXPECT_EQ(loads(placed<Soa>()), 4 * warps);

  Placement reordered = placed<Aos>();
  std::swap(reordered.mapping.slots.at(0), reordered.mapping.slots.at(1));
  EXPECT_EQ(seen_through_view(reordered).joinings.at(0).word_bytes, vector_bytes);
}

/// Each thread reads `x` of 64 records, drawn from a window that `start_of(turn, thread)` places.
Recording look_ups(Index window, Index (*start_of)(Index, Index)) {
  std::mt19937 random(1);
  Recording recording;
  for (Index turn = 0; turn < 64; ++turn) {
    recording.add(load, x, [&](Index i) { return start_of(turn, i) + random() % window; });
  }
  return recording;
}

TEST(Trace, L1ServesABlockOnlyAsFarAsItsShareHoldsTheWindow) {
  const auto missed = [](Index window) {
    const Trace trace = look_ups(window, [](Index, Index i) { return i / 256 * 65536; }).trace();
    const Counts counts = counts_in<Soa>(trace);
    return counts.l2_bytes / 32 / counts.sectors[0];
  };
  // A block of eight warps has 32 KiB, which is 8192 values.
  EXPECT_LT(missed(4096), 0.04);
  EXPECT_NEAR(missed(16384), 0.5, 0.1);
  EXPECT_NEAR(missed(65536), 0.875, 0.05);
}

TEST(Trace, WarpsThatGoThroughTablesInStepFetchThemOnceAWave) {
  const auto fetched = [](const Recording& recording) {
    return counts_in<Soa>(recording.trace(dots)).dram_bytes / (4 * dots);
  };
  // There are four waves, and L2 holds a quarter of the column.
  EXPECT_NEAR(fetched(look_ups(dots / 64, [](Index turn, Index) { return turn * dots / 64; })),
              1 + 3 * 0.75, 0.1);
  EXPECT_GT(fetched(look_ups(dots, [](Index, Index) { return Index{0}; })), 400);
}

TEST(Trace, ShortTilesShareSectorsBetweenColumns) {
  const Trace trace = Recording().add(load, x).add(load, y).trace();
  EXPECT_EQ(counts_in<Aosoa<32>>(trace).dram_bytes, 8.0 * dots);
  // A tile is 80 bytes, so x and y fill one sector in even tiles and straddle two in odd ones.
  EXPECT_EQ(counts_in<Aosoa<4>>(trace).l2_bytes, 12.0 * dots);
}

TEST(Trace, AnEarlyExitUsesFewerBytesThanItMoves) {
  const Trace trace = Recording()
                          .add(load, mass)
                          .add(store, x, [](Index i) { return i % 4 == 0 ? i : idle; })
                          .trace();
  const std::vector<ColumnUse> uses = Replay(trace).uses(0);
  ASSERT_EQ(uses.size(), 2);
  EXPECT_EQ(uses[0].column, x);
  EXPECT_EQ(uses[0].used_bytes, 1.0 * dots);
  EXPECT_EQ(uses[1].used_bytes, 4.0 * dots);
  // A sector that is written in part is read first.
  EXPECT_EQ(counts_in<Soa>(trace).dram_bytes, 12.0 * dots);
}

TEST(Trace, AGatherPaysAFetchForEachGroupUnlessL2HoldsThem) {
  using Pair = Groups<Fields<&Dot::x, &Dot::y>>;
  Recording gather;
  gather.add(load, x, scattered).add(load, y, scattered).add(load, mass);
  const Trace missing = gather.trace(0);
  EXPECT_EQ(counts_in<Soa>(missing).dram_bytes, (2 * 64.0 + 4) * dots);
  EXPECT_EQ(counts_in<Pair>(missing).dram_bytes, (64.0 + 4) * dots);
  EXPECT_EQ(counts_in<Soa>(gather.trace(16 * dots)).dram_bytes, 12.0 * dots);
  EXPECT_EQ(Replay(missing).uses(0)[0].gathered_share, 1);
  EXPECT_EQ(Replay(missing).uses(0)[2].gathered_share, 0);
}

TEST(Trace, NeighboursInAnotherRowComeFromL2) {
  const Trace trace = Recording()
                          .add(load, x)
                          .add(load, x, [](Index i) { return i + 1024; })
                          .add(load, x, [](Index i) { return i + 2048; })
                          .trace();
  EXPECT_EQ(counts_in<Soa>(trace).dram_bytes, 4.0 * dots);
  EXPECT_EQ(Replay(trace).uses(0)[0].used_bytes, 4.0 * dots);
}

TEST(Trace, AtomicsCollideInAnAddressInAnyLayoutAndInASectorInSome) {
  const Trace trace = Recording().add(atomic, mass, [](Index i) { return i / 4; }).trace();
  const Counts soa = counts_in<Soa>(trace);
  const Counts aligned = counts_in<AosAligned>(trace);
  EXPECT_EQ(soa.atomics, 32 * warps);
  EXPECT_EQ(soa.same_address, 24 * warps);
  EXPECT_EQ(soa.same_sector, 7 * warps);
  EXPECT_EQ(soa.sectors[2], 4 * warps);
  EXPECT_EQ(aligned.sectors[2], 32 * warps);
  EXPECT_EQ(aligned.same_address, 24 * warps);
  EXPECT_EQ(aligned.same_sector, 0);
}

TEST(Trace, AWideLoadOfOneColumnFallsApartInAos) {
  const Trace trace = Recording()
                          .add(
                              load, x, [](Index i) { return 4 * i; }, 16)
                          .trace();
  EXPECT_EQ(counts_in<Soa>(trace).requests[0], warps);
  EXPECT_EQ(counts_in<Aos>(trace).requests[0], 4 * warps);
}

TEST(Trace, OtherMemoryCostsTheSameInEveryLayout) {
  const Trace trace = Recording().add(load, mass + 1).trace();
  ASSERT_EQ(trace.collections.size(), 2);
  EXPECT_EQ(counts_in<Aos>(trace).sectors[0], 4 * warps);
  EXPECT_EQ(counts_in<Aos>(trace).dram_bytes, 4096);
  EXPECT_EQ(counts_in<Aos>(trace).l2_bytes, 4096 * gpu.count);
  EXPECT_EQ(counts_in<Soa>(trace).cost_seconds, counts_in<Aos>(trace).cost_seconds);
}

TEST(Trace, EarlierLayoutsDoNotChangeACost) {
  const Trace trace = drift();
  Replay replay(trace);
  using Two = Fields<&Dot::x, &Dot::y>;
  for (const Placement& each : {placed<Soa>(), placed<Groups<Two>>(), placed<Groups<Padded<Two>>>(),
                                placed<Aosoa<4>>(), placed<Aosoa<32>>(), placed<Aos>()}) {
    EXPECT_EQ(replay.total({&each, 1}).cost_seconds, Replay(trace).total({&each, 1}).cost_seconds);
  }
  const Placement shorter = placement_of(scheme_of<Soa, Dot>, 100);
  EXPECT_THROW(static_cast<void>(replay.counts({&shorter, 1})), Error);
}

TEST(Trace, ComesBackFromAWholeFileOnly) {
  const std::filesystem::path path = testing::TempDir() + std::to_string(getpid()) + ".trace";
  save_trace(drift(), path);
  const Trace loaded = load_trace(path);
  EXPECT_EQ(loaded.launches.at(0).kernel, "push");
  EXPECT_EQ(counts_in<Aos>(loaded).cost_seconds, counts_in<Aos>(drift()).cost_seconds);
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 1);
  EXPECT_THROW(load_trace(path), Error);
  std::filesystem::remove(path);
  EXPECT_THROW(load_trace(path), Error);
}

}  // namespace trace_test
