// Names, sizes, and the numbers of rounds and samples.

#include <gtest/gtest.h>

#include <cmath>

#include "bench/app/options.hpp"
#include "bench/app/presets.hpp"
#include "bench/measure/schedule.hpp"

namespace plan_test {

using namespace layoutbench;
using namespace layoutbench::detail;

TEST(Key, MakesTheName) {
  const Key group{"convert", "drift", {{"host_aos", ""}, {"n", "8"}}};
  EXPECT_EQ(group.name(), "convert/drift/host_aos/n:8");
  EXPECT_EQ(Key{"ceiling"}.name(), "ceiling");
  EXPECT_EQ(group.with({{"control", "1"}}).benchmark_name(),
            "convert/drift/host_aos/n:8/control:1/manual_time");
  EXPECT_EQ(group.value("n"), "8");
  EXPECT_EQ(group.value("layout"), "");
}

TEST(Sizes, AreSortedAndBounded) {
  EXPECT_EQ(parse_sizes("2^31+1, 64k,1000,1K"), (std::vector<Index>{1000, 64000, 2147483649}));
  EXPECT_EQ(parse_sizes("2^40"), std::vector<Index>{Shape::max_count});
  EXPECT_THROW(parse_sizes("2^40+1"), UsageError);
  EXPECT_THROW(parse_sizes("4294967296^2"), UsageError);
}

TEST(Schedule, FillsTheMeasuredTimeWithinTwiceThatOnTheWall) {
  const Schedule full({.preset = find_preset("full")});
  EXPECT_EQ(full.samples_per_round(0.3e-3, 0.31e-3), 4U);
  EXPECT_EQ(full.samples_per_round(3e-6, 0.3e-3), 6U);
  EXPECT_EQ(full.samples_per_round(1, 1), 1U);
  const Schedule counted({.preset = find_preset("full"), .min_time = parse_min_time("7x")});
  EXPECT_EQ(counted.samples_per_round(1, 1), 7U);
}

TEST(Schedule, QuickTakesFiveSamplesOfAShortKernelUnlessATimeIsGiven) {
  const PresetInfo quick = find_preset("quick");
  EXPECT_EQ(Schedule({.preset = quick}).samples_per_round(3e-6, 50e-6), 5U);
  const Schedule given({.preset = quick, .min_time = parse_min_time("0.001s")});
  EXPECT_EQ(given.samples_per_round(101e-6, 200e-6), 10U);
}

TEST(Schedule, StopsASlowGroupAndPursuesAnUnsteadyOne) {
  const Schedule full({.preset = find_preset("full")});
  EXPECT_TRUE(full.wants_round(2, 500, false));
  EXPECT_FALSE(full.wants_round(3, 500, false));
  EXPECT_FALSE(full.wants_round(10, 1, false));
  EXPECT_TRUE(full.wants_round(10, 1, true));
  EXPECT_FALSE(full.wants_round(10, 5, true));
  EXPECT_FALSE(full.wants_round(40, 1, true));
  const Schedule given({.preset = find_preset("full"), .rounds = 12});
  EXPECT_TRUE(given.wants_round(11, 500, false));
  EXPECT_FALSE(given.wants_round(12, 1, true));
}

TEST(Schedule, OneWildRoundDoesNotMakeARowUnsteady) {
  Row row{.key = {}, .group = {}, .round_seconds = {1, 1, 1, 1, 9, 1, 1, 1, 1, 1}};
  EXPECT_FALSE(is_unsteady(row));
  row.round_seconds[0] = 1.1;
  EXPECT_NEAR(standard_error(row.round_seconds), 0.1 / std::sqrt(80), 1e-12);
  EXPECT_TRUE(is_unsteady(row));
  row.facts.resolution_seconds = 0.05;
  EXPECT_FALSE(is_unsteady(row));
}

TEST(PinRate, IsDroppedWhereACopyPassesIt) {
  EXPECT_EQ(trusted_pin_rate(3352e9, 3017e9), 3352e9);
  EXPECT_EQ(trusted_pin_rate(41e9, 170e9), 0);
}

}  // namespace plan_test
