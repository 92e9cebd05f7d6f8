#include <gtest/gtest.h>

#include <layoutbench/layouts/detail/memory/storage.hpp>

#include "tests/support/cases.hpp"
#include "tests/support/placement.hpp"

namespace cases {
namespace {

using namespace records;

TEST(Record, HasTheSizesOfTheCodesItStandsFor) {
  EXPECT_EQ(sizeof(Weights), 18U);
  EXPECT_EQ(sizeof(Splat), 236U);
  EXPECT_EQ(sizeof(CrossSection), 48U);
  EXPECT_EQ(sizeof(Neutron), 136U);
  EXPECT_EQ(sizeof(MeshParticle), 56U);
  EXPECT_EQ(sizeof(Large), 656U);
  EXPECT_EQ(sizeof(Kilobyte), 1024U);
}

TEST(Record, FlattensArraysAndDescribedMembersOnly) {
  EXPECT_EQ(column_count<Weights>, 17U);
  EXPECT_EQ(column_count<Neutron>, 20U);
  EXPECT_EQ(column_count<MeshParticle>, 7U);
  EXPECT_EQ(column_count<Mixed>, 7U);
  std::vector<std::string> names;
  append_column_names<Large>("", names);
  EXPECT_EQ(names[13], "matrix[1][1]");
  EXPECT_EQ(names[148], "corners[1].y");
  EXPECT_EQ(columns<Large>[148].offset_bytes, offsetof(Large, corners) + 32);
  EXPECT_EQ((selection<Neutron, Fields<&Neutron::id, &Neutron::direction>>()),
            (Selection{3, 4, 5, 13}));
}

TEST(Record, KnowsWhichColumnsAreFloatingPoint) {
  std::vector<Kind> kinds;
  kinds.reserve(column_count<Mixed>);
  for (const Column& column : columns<Mixed>) {
    kinds.push_back(column.kind);
  }
  EXPECT_EQ(kinds, (std::vector{Kind::choice, Kind::integer, Kind::float32, Kind::float32,
                                Kind::float16, Kind::opaque, Kind::opaque}));
}

TEST(Mapping, PlacesEveryValueAlignedInsideItsRegionAndApart) {
  for (const Record& record : all_records()) {
    for (const Layout& layout : record.layouts) {
      for (const Shape shape : {Shape(1), Shape(3), Shape(33), Shape::grid(5, 7)}) {
        SCOPED_TRACE(testing::Message() << record.name << ' ' << layout.name << shape.count());
        const Storage storage(layout.map(shape), HostMemory{});
        expect_apart_and_aligned(storage.mapping());
      }
    }
  }
}

TEST(Mapping, AllocatesALastTileWhole) {
  EXPECT_EQ(Aosoa32::map<Tagged>(33).bytes(), 2U * 32 * 9);
  EXPECT_EQ(Aosoa128::map<Tagged>(1).bytes(), 128U * 9);
}

TEST(Mapping, CountsBytesPastFourGigabytes) {
  const Index count = (Index{1} << 31U) + 1;
  for (const Layout& layout : record<Splat, &Splat::scale>(AllLayouts{}).layouts) {
    EXPECT_GE(layout.map(count).bytes(), count * sizeof(Splat)) << layout.name;
  }
}

TEST(Divider, AgreesWithDivisionUpToItsLimit) {
  Random random(1, 0);
  for (int trial = 0; trial < 20000; ++trial) {
    const Index divisor = 1 + random.below(Index{1} << random.below(32));
    const Index rows = random.below((Index{1} << 62U) / divisor / divisor + 1);
    for (const Index index : {rows * divisor, rows * divisor + divisor - 1}) {
      const Position at = Divider::by(divisor).split(index);
      ASSERT_EQ(at.row, rows) << index << " / " << divisor;
      ASSERT_EQ(at.column, index % divisor);
    }
  }
}

TEST(Shape, RefusesWhatCannotBeIndexed) {
  EXPECT_THROW(Shape(static_cast<Index>(-1)), TooLarge);
  EXPECT_THROW(Shape::grid(0, 4), Error);
  EXPECT_THROW(Shape::grid(Index{1} << 33U, Index{1} << 33U), TooLarge);
  EXPECT_EQ(Shape::grid(5, 7).height(), 7U);
}

}  // namespace
}  // namespace cases
