#include "bench/families/descent.hpp"

#include <gtest/gtest.h>

#include <layoutbench/bench/describe/assignments.hpp>
#include <set>

namespace layoutbench::detail {
namespace {

template <class All>
std::set<Assignment> compiled_set() {
  std::set<Assignment> all;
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
  std::vector<StepCode> codes;
  codes.reserve(64);
  for (const Compiled& each : CompiledFor<2, 8, 8>::list) {
    codes.push_back({each.layouts, "argument", false, nullptr});
  }
  const auto key_of = [](const Assignment& a) {
    return Key{"program", std::to_string(a[0]) + "," + std::to_string(a[1])};
  };
  Descent descent;
  for (const StepCode& code : codes) {
    descent.add(key_of(code.layouts), code);
  }
  std::vector<Pilot> pilots;
  std::set<Assignment> measured;
  for (std::vector<Assignment> next{{0, 0}, {2, 2}}; !next.empty();) {
    for (const Assignment& layouts : std::exchange(next, {})) {
      pilots.push_back({key_of(layouts), seconds(layouts), 0});
      measured.insert(layouts);
    }
    for (const StepCode& code : codes) {
      if (!measured.contains(code.layouts) && descent.is_next(key_of(code.layouts), pilots)) {
        next.push_back(code.layouts);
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
