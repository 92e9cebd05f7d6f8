#include <gtest/gtest.h>

#include <layoutbench/bench/describe/assignments.hpp>
#include <set>

#include "bench/families/promising.hpp"

namespace layoutbench::detail {
namespace {

template <class All>
std::set<CompiledLayouts> compiled_set() {
  std::set<CompiledLayouts> all;
  for (const Compiled& each : All::list) {
    EXPECT_TRUE(all.insert(each.layouts).second);
  }
  return all;
}

TEST(Assignments, AreCompiledOnceEachAndFarFewerThanTheProduct) {
  EXPECT_EQ((compiled_set<CompiledFor<2, 9>>().size()), 9U);
  EXPECT_EQ((compiled_set<CompiledFor<2, 8, 9>>().size()), 72U);
  EXPECT_EQ((compiled_set<CompiledFor<2, 8, 8, 8>>().size()), 80U);
  EXPECT_EQ((compiled_set<CompiledFor<2, 8, 8, 8, 8>>().size()), 208U);
  const auto six = compiled_set<CompiledFor<2, 8, 8, 8, 8, 8, 8>>();
  EXPECT_EQ(six.size(), 136U);
  EXPECT_TRUE(six.contains({2, 2, 5, 2, 2, 2}));
  EXPECT_TRUE(six.contains({0, 2, 0, 2, 2, 0}));
}

/// The cells that a descent over two types measures, and the fastest of them.
std::pair<Index, Assignment> descend(const std::function<double(const Assignment&)>& seconds) {
  std::vector<Variant> variants;
  variants.reserve(64);
  for (const Compiled& each : CompiledFor<2, 8, 8>::list) {
    variants.push_back({.layouts = {each.layouts[0], each.layouts[1]}, .on_gpu = false});
  }
  std::vector<Estimate> estimates;
  std::set<Assignment> measured;
  // All in aos, and all in soa.
  for (std::vector<const Variant*> next{&variants[0], &variants[2 * 8 + 2]}; !next.empty();) {
    for (const Variant* variant : std::exchange(next, {})) {
      estimates.push_back({{}, seconds(variant->layouts), 0, variant});
      measured.insert(variant->layouts);
    }
    for (const Variant& variant : variants) {
      if (!measured.contains(variant.layouts) &&
          is_next_to_best({.key = {}, .candidate = &variant}, estimates)) {
        next.push_back(&variant);
      }
    }
  }
  return {measured.size(), std::ranges::min(measured, {}, seconds)};
}

TEST(Descent, ReachesABestThatIsTwoChangesAway) {
  const auto [cells, best] = descend(
      [](const Assignment& a) { return (a[0] == 3 ? 1.0 : 2.0) + (a[1] == 6 ? 1.0 : 3.0); });
  EXPECT_EQ(best, (Assignment{3, 6}));
  EXPECT_LT(cells, 32U);
}

TEST(Descent, DoesNotWanderAmongTies) {
  EXPECT_EQ(descend([](const Assignment& a) { return 1 - 0.001 * (a[0] + a[1]); }).first, 16U);
}

}  // namespace
}  // namespace layoutbench::detail
