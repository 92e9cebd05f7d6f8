// A group adds the deferred cells that might be the fastest. The trials here only say a time.

#include <gtest/gtest.h>

#include <set>

#include "bench/app/presets.hpp"
#include "bench/families/catalogue.hpp"
#include "bench/families/promising.hpp"
#include "bench/measure/measure.hpp"

namespace deferred_test {

using namespace layoutbench;
using namespace layoutbench::detail;
using Names = std::set<std::string>;
using Microseconds = std::function<double(std::string_view layout, std::string_view route)>;

class FixedTrial final : public Trial {
 public:
  explicit FixedTrial(double seconds) : seconds_(seconds) {}

  void check() override {}
  Facts facts() override {
    return {.useful_bytes = 1e6, .from_dram = true, .resolution_seconds = 0.5e-6};
  }
  double sample() override { return seconds_; }

 private:
  double seconds_;
};

/// A time of 0 stands for a cell that cannot run.
std::vector<Row> measure_cross(const Microseconds& time, const std::string& filter = "",
                               double pin_rate = 0) {
  Group group{.key = {"kernel", "w"}, .is_promising = might_win};
  for (const std::string layout : {"aos", "soa", "pitched", "blocks"}) {
    for (const std::string route : {"argument", "symbol", "texture"}) {
      const double seconds = 1e-6 * time(layout, route);
      group.cells.push_back(
          {.key = group.key.with({{"layout", layout}, {"route", route}}),
           .reach = reach_if(is_main_layout(layout) || route == main_route, Reach::quick),
           .make = [=](Backend&) { return std::make_unique<FixedTrial>(seconds); },
           .obstacle = seconds > 0 ? "" : "too large",
           .deferrable = true});
    }
  }
  const auto backend = open_host_backend("", true);
  backend->calibration.pin_rate = pin_rate;
  const Plan plan{.preset = find_preset("quick"), .filter = filter, .rounds = 2};
  Catalogue catalogue(plan, backend->info());
  catalogue.add(std::move(group));
  return measure_group(catalogue.finish()[0], *backend, plan);
}

Names joined(const Microseconds& time, const std::string& filter = "") {
  Names names;
  for (const Row& row : measure_cross(time, filter)) {
    if (!is_main_layout(row.key.value("layout")) && row.key.value("route") != main_route) {
      EXPECT_EQ(row.round_seconds.size(), 2U);
      names.insert(std::string(row.key.value("layout")) + " " +
                   std::string(row.key.value("route")));
    }
  }
  return names;
}

double table_in_memory(std::string_view /*layout*/, std::string_view route) {
  return route == "argument" ? 1176 : route == "symbol" ? 145 : 228;
}

TEST(Deferred, StayOutWhereNoRouteMatters) {
  EXPECT_EQ(joined([](auto, auto route) { return route == "argument" ? 100 : 99; }), Names{});
  EXPECT_EQ(joined([](auto, auto route) { return route == "argument" ? 3 : 2.7; }), Names{});
}

TEST(Deferred, EveryLayoutMeetsARouteThatWins) {
  EXPECT_EQ(joined(table_in_memory), (Names{"pitched symbol", "blocks symbol"}));
  EXPECT_EQ(joined(table_in_memory, "-blocks"), Names{"pitched symbol"});
}

TEST(Deferred, RoutesThatComeNearAreCrossedWhereTheMainOneCannotRun) {
  const auto time = [](auto, auto route) {
    return route == "argument" ? 0 : route == "symbol" ? 157 : 167;
  };
  EXPECT_EQ(joined(time).size(), 4U);
}

TEST(Deferred, ALayoutThatWinsMeetsEveryRouteAndMayBringInMore) {
  const auto time = [](auto layout, auto route) {
    return layout != "pitched" ? 100 : route == "texture" ? 50 : 80;
  };
  EXPECT_EQ(joined(time), (Names{"pitched symbol", "pitched texture", "blocks texture"}));
}

TEST(PinRate, ARowAboveItIsFlaggedAndKeepsItsTime) {
  const std::vector<Row> rows = measure_cross(table_in_memory, "soa/route:(symbol|arg)", 1e9);
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0].facts.flags, std::vector<std::string>{});
  EXPECT_EQ(rows[1].facts.flags, std::vector<std::string>{"above_pin_rate"});
  EXPECT_DOUBLE_EQ(rows[1].seconds(), 145e-6);
}

}  // namespace deferred_test
