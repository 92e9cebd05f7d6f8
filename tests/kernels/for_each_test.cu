#include <cmath>

#include "tests/support/spaces.hpp"
#include "tests/support/workloads.hpp"

namespace {

using namespace layoutbench;
using namespace workloads;

template <class Space>
using ForEach = OnSpace<Space>;
TYPED_TEST_SUITE(ForEach, Spaces);

template <class Layout, class Space>
void expect_drift_once(Shape shape) {
  std::vector<Body> bodies(shape.count());
  for (Index i = 0; i < bodies.size(); ++i) {
    bodies[i] = {static_cast<float>(i), 0, 2, 4, 7};
  }
  Buffer<Body, Layout, Space> buffer(shape);
  copy(bodies, buffer);
  for_each<Drift>(buffer, {0.5F});
  copy(buffer, bodies);
  for (Index i = 0; i < bodies.size(); ++i) {
    ASSERT_TRUE(bodies[i].x == static_cast<float>(i + 1) && bodies[i].y == 2 && bodies[i].m == 7)
        << Layout::name << ", record " << i << " of " << bodies.size();
  }
}

TYPED_TEST(ForEach, VisitsEveryRecordOnce) {
  for (const Shape shape : {Shape(0), Shape(1), Shape(33), Shape(8195), Shape::grid(37, 5)}) {
    expect_drift_once<Aos, TypeParam>(shape);
    expect_drift_once<Soa, TypeParam>(shape);
    expect_drift_once<Pitched, TypeParam>(shape);
    // This split was made for another kernel, so drift finds its fields in both arrays.
    expect_drift_once<Split::By<Fields<&Body::x, &Body::m>>, TypeParam>(shape);
  }
}

TYPED_TEST(ForEach, RefusesAListForAWorkloadOnAGrid) {
  Buffer<Census, Soa, TypeParam> list(100);
  EXPECT_NE(error_of([&] { for_each<Population>(list); }).find("Shape::grid"), std::string::npos);
}

TYPED_TEST(ForEach, CountsRabbitsAndHyenasInOneSlabAsInAnAllocationPerBlock) {
  const Shape shape = Shape::grid(5, 20);
  Buffer<Census, Blocks, TypeParam> slab(shape);
  for_each<Population>(slab);
  std::vector<Census> counted(shape.count());
  copy(slab, counted);
  EXPECT_EQ(counted[19 * 5 + 2].rabbits, 80);
  EXPECT_EQ(counted[19 * 5 + 2].hyenas, 8);
  EXPECT_EQ(counted[0].hyenas, 2);

  // The same kernel, after the table has been pointed at a buffer of its own for each region.
  std::vector<Buffer<Census, Soa, TypeParam>> regions;
  std::vector<std::byte*> table;
  for (Index region = 0; region < shape.height(); ++region) {
    const detail::Mapping& own = detail::BufferAccess::mapping(regions.emplace_back(shape.width()));
    table.insert(table.end(), {own.address(0, 0), own.address(1, 0)});
  }
  const typename TypeParam::Allocator memory{};
  memory.write(const_cast<std::byte**>(detail::BufferAccess::mapping(slab).table), table.data(),
               table.size() * sizeof(std::byte*));
  for_each<Population>(slab);
  for (Index region = 0; region < shape.height(); ++region) {
    Census years[5] = {};
    copy(regions[region], years);
    EXPECT_EQ(std::memcmp(years, &counted[region * 5], sizeof(years)), 0) << region;
  }
}

struct Mass {
  using Record = Body;
  using Reads = Fields<&Body::m>;

  LAYOUTBENCH_HD float operator()(const Body& b, const auto& at) const {
    return b.m + get<&Body::m>(at, at.count - 1 - at.index);
  }
};

TEST(ForEachOnHost, DeliversWhatTheBodyReturns) {
  Buffer<Body, Aosoa32, Host> buffer(3);
  copy(std::vector<Body>{{0, 0, 0, 0, 1}, {0, 0, 0, 0, 10}, {0, 0, 0, 0, 100}}, buffer);
  std::vector<float> results(3);
  for_each<Mass>(buffer, {}, results.data());
  EXPECT_EQ(results, (std::vector<float>{101, 20, 101}));
}

TEST(InPlaceWorkloads, StayNormalOverAMillionLaunches) {
  Body body{0.5F, 1.5F, 1.5F, 0.5F, 1};
  Sixteen sixteen{{0.5F}, {1.5F}, {}, {}, {}};
  Site site{1, 1};
  for (int launch = 0; launch < 1000000; ++launch) {
    Drift{}(body, {});
    Touch2{}(sixteen, {});
    FirstColumn{}(site, {});
  }
  for (const float value : {body.x, body.y, sixteen.a[0], sixteen.b[0]}) {
    EXPECT_TRUE(std::isnormal(value)) << value;
  }
  EXPECT_TRUE(std::isnormal(site.value));
}

}  // namespace
