#include <gtest/gtest.h>

#include <layoutbench/bench/describe/data.hpp>

namespace record_type_test {

using namespace layoutbench;
using namespace layoutbench::detail;

struct Ion {
  std::uint8_t kind;
  double mass;
  float charge;
};
LAYOUTBENCH_RECORD(Ion, kind, mass, charge);

TEST(RecordType, MadeAtRunTimeIsTheOneThatTheTemplatesMake) {
  const auto compiled = describe_record<Ion>(TypeList<Aos, Soa>{});
  const auto made = record_of("Ion", sizeof(Ion),
                              {{"kind", offsetof(Ion, kind), 1, Kind::integer},
                               {"mass", offsetof(Ion, mass), 8, Kind::float64},
                               {"charge", offsetof(Ion, charge), 4, Kind::float32}});
  EXPECT_EQ(made->column_names, compiled->column_names);
  EXPECT_EQ(made->column_lanes, compiled->column_lanes);
  for (const LayoutInfo& layout : compiled->layouts) {
    const LayoutInfo& same = made->layout(layout.name);
    EXPECT_EQ(same.type, layout.type);
    EXPECT_TRUE(std::ranges::equal(same.scheme.groups, layout.scheme.groups));
    EXPECT_TRUE(same.map(1000).same_layout(layout.map(1000)));
  }
}

TEST(RecordType, RefusesFieldsThatOverlapAreMisalignedOrLieOutside) {
  const ScalarField first{"a", 0, 4, Kind::float32};
  EXPECT_THROW(record_of("R", 8, {}), Error);
  EXPECT_THROW(record_of("R", 8, {first, {"b", 2, 2, Kind::integer}}), Error);
  EXPECT_THROW(record_of("R", 16, {first, {"b", 4, 8, Kind::float64}}), Error);
  EXPECT_THROW(record_of("R", 8, {first, {"b", 8, 4, Kind::integer}}), Error);
  EXPECT_THROW(record_of("R", 8, {first, {"b", 4, 2, Kind::float32}}), Error);
  EXPECT_THROW(record_of("R", 8, {{"a", 0, 0, Kind::integer}}), Error);
}

}  // namespace record_type_test
