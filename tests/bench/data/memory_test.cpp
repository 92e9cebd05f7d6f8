// The arithmetic of addresses: what a snapshot holds, where a slab cuts, and what sectors cost.

#include <gtest/gtest.h>

#include <layoutbench/bench/describe/data.hpp>

#include "bench/data/slab.hpp"
#include "bench/data/snapshot.hpp"
#include "bench/traffic/sectors.hpp"

namespace memory_test {

using namespace layoutbench;
using namespace layoutbench::detail;

struct Grain {
  float x, y;
  std::uint8_t tag;
  double mass;
};
LAYOUTBENCH_RECORD(Grain, x, y, tag, mass);

const RecordType& grains() {
  static const auto type = describe_record<Grain>(AppliedList<AllLayouts, Fields<&Grain::y>>{});
  return *type;
}

struct Trail {
  float length, points[100];
};
LAYOUTBENCH_RECORD(Trail, length, points);

TEST(Stack, HoldsAnArrayOnlyIfThatIsDeclaredAndTheRecordFits) {
  Subject subject = records_alone("trails", describe_record<Trail>(TypeList<Aos>{}));
  subject.per_record = RecordFunction{};
  DeclaredFields& declared = subject.collections[0].declared.emplace();
  declared.updates = selection<Trail, Fields<&Trail::length>>();
  EXPECT_FALSE(subject.stacks_an_array(1024));
  declared.reads = selection<Trail, Fields<&Trail::points>>();
  EXPECT_TRUE(subject.stacks_an_array(sizeof(Trail)));
  EXPECT_FALSE(subject.stacks_an_array(64));
}

void expect_exact_strands(const LayoutInfo& layout, Shape shape, Index width) {
  const auto backend = open_host_backend("", true);
  const Storage storage(layout.map(shape), backend->memory());
  const Mapping& data = storage.mapping();
  const Selection columns{0, 1, 2};
  const Bytes packed(9 * width * shape.height() + 6 * vector_bytes, backend->memory());
  std::fill_n(packed.data(), packed.size(), std::byte{1});
  const std::vector<Strand> strands = strands_of(data, columns, shape, width, packed.data());
  backend->move_strands(strands, Packing::unpack);

  Index written = 0;
  for (const Region& region : data.regions) {
    written += std::count(region.base, region.base + region.span_bytes(), std::byte{1});
  }
  EXPECT_EQ(written, 9 * width * shape.height()) << layout.name;
  for (Index i = 0; i < shape.count(); ++i) {
    for (Index c = 0; c < data.slots.size(); ++c) {
      const bool held = c < 3 && i % shape.width() < width;
      ASSERT_EQ(*data.address(c, i), std::byte{held}) << layout.name << " " << c << " " << i;
    }
  }
}

TEST(Strands, HoldTheSelectedColumnsOfTheVisitedRecordsAndNothingElse) {
  for (const LayoutInfo& layout : grains().layouts) {
    for (const Index count : {1, 32, 129, 4100}) {
      expect_exact_strands(layout, count, count);
    }
    expect_exact_strands(layout, Shape::grid(37, 5), 37);
    expect_exact_strands(layout, Shape::grid(37, 5), 2);
  }
}

TEST(Slab, AlignsRegionsAsCudaMallocDoesAndKeepsWithinItsRoom) {
  const auto backend = open_host_backend("", true);
  for (const Index count : {10, 100000}) {
    const Storage first(grains().layout("split").map(count), backend->memory());
    Slab slab(*backend, 2 * Slab::room_for(first.mapping()));
    Random random(1, count);
    const std::byte* end = nullptr;
    for (int turn = 0; turn < 2; ++turn) {
      slab.leave_gap(random);
      const Storage moved(first.mapping(), slab);
      for (const Region& region : moved.mapping().regions) {
        const Index alignment = region.span_bytes() > (1U << 20U) ? 2U << 20U : 512;
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(region.base) % alignment, 0U);
        EXPECT_GE(region.base, end);
        std::fill_n(region.base, region.span_bytes(), poison);
        end = region.base + region.span_bytes();
      }
    }
  }
}

TEST(Sectors, AReadBringsAWholeFetchAndAPartialWriteReadsItsSector) {
  const Storage storage(grains().layout("soa").map(64), HostMemory{});
  Sectors sectors(storage.mapping(), 64);
  sectors.read(0, 0);
  sectors.read(0, 15);
  EXPECT_EQ(sectors.totals().read_bytes, 64);
  for (Index i = 0; i < 9; ++i) {
    sectors.write(1, i);
  }
  EXPECT_EQ(sectors.totals().written_bytes, 2 * 32);
  EXPECT_EQ(sectors.totals().read_bytes, 64 + 32);
  EXPECT_EQ(sectors.totals().held_bytes, 64 + 2 * 32);
}

}  // namespace memory_test
