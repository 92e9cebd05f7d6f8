// A layout must be replayed as it will be compiled.

#include "bench/search/proposal.hpp"

#include <gtest/gtest.h>

#include <layoutbench/layouts/aosoa.hpp>
#include <layoutbench/layouts/groups.hpp>

namespace proposal_test {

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
  const RunTimeScheme proposed = scheme_from(record_info<Odd>(), {groups, tile});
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
  EXPECT_THROW(is_placed_like<Groups<>>({}, 3), Error);
}

TEST(Proposed, ProposalsThatPlaceAlikeHaveOneForm) {
  const auto simplest = [](const std::vector<ProposedGroup>& groups) {
    return simplest_form(record_info<Odd>(), {groups}).groups;
  };
  using List = std::vector<ProposedGroup>;
  EXPECT_EQ(simplest({{{2}, true}, {{3}}}), List{});
  EXPECT_EQ(simplest({{{1}, true}, {{0, 3}}}), (List{{{0, 3}}, {{1}, true}}));
  EXPECT_EQ(simplest({{{1}}}), (List{{{1}}}));
}

TEST(Proposed, ARecordThatIsOnlyDataHasSchemesToo) {
  const std::vector<Column> columns{{0, 2, 2, Kind::integer, 0}, {8, 8, 8, Kind::float64, 1}};
  const RunTimeScheme scheme = scheme_from({16, columns}, {{{{0, 1}}}});
  EXPECT_EQ(map_scheme(scheme.info(), 10).planes[0].stride_bytes, 16);
  EXPECT_EQ(scheme.info().slots[0], (Slot{0, 8}));
}

}  // namespace proposal_test
