// A layout must be replayed as it will be compiled.

#include "bench/search/proposed.hpp"

#include <gtest/gtest.h>

#include <layoutbench/layouts/aosoa.hpp>
#include <layoutbench/layouts/groups.hpp>

namespace proposed_test {

using namespace layoutbench;
using namespace layoutbench::detail;

struct Odd {
  char flag;
  float v[3];
  double mass;
  short kind;
};
LAYOUTBENCH_RECORD(Odd, flag, v, mass, kind);

template <class Layout>
bool is_placed_like(const std::vector<ProposedGroup>& groups, Index tile = 0) {
  const ProposedScheme proposed(record_info<Odd>(), groups, tile);
  const SchemeInfo compiled = scheme_of<Layout, Odd>;
  return std::ranges::equal(proposed.info().slots, compiled.slots) &&
         std::ranges::equal(proposed.info().groups, compiled.groups) &&
         proposed.info().rows == compiled.rows;
}

TEST(Proposed, GroupsLieAsTheCompiledOnesDo) {
  using Small = Fields<&Odd::flag, &Odd::kind>;
  using Large = Fields<&Odd::v, &Odd::mass>;
  EXPECT_TRUE(is_placed_like<Groups<>>({}));
  EXPECT_TRUE(is_placed_like<Groups<Small>>({{{0, 3}}}));
  EXPECT_TRUE((is_placed_like<Groups<Padded<Small>, Large>>({{{0, 3}, true}, {{1, 2}}})));
  EXPECT_TRUE(is_placed_like<Groups<Padded<Large>>>({{{1, 2}, true}}));
  EXPECT_FALSE(is_placed_like<Groups<Large>>({{{1, 2}, true}}));
}

TEST(Proposed, SoDoTiles) {
  EXPECT_TRUE(is_placed_like<Aosoa<4>>({}, 4));
  EXPECT_TRUE(is_placed_like<Aosoa<64>>({}, 64));
}

TEST(Proposed, AMemberInTwoGroupsOrInNoRecordIsRefused) {
  EXPECT_THROW(is_placed_like<Groups<>>({{{0, 1}}, {{1, 2}}}), Error);
  EXPECT_THROW(is_placed_like<Groups<>>({{{4}}}), Error);
}

}  // namespace proposed_test
