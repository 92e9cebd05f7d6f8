#include "bench/check/any_order.hpp"

#include <gtest/gtest.h>

namespace layoutbench::detail {
namespace {

struct Queued {
  float a, b;
  int kind;
};
LAYOUTBENCH_RECORD(Queued, a, b, kind);

std::optional<Mismatch> match_queues(const std::vector<Queued>& got,
                                     const std::vector<Queued>& expected) {
  static const std::unique_ptr<Backend> backend = open_host_backend("", true);
  const Tolerance near{0, 1e-5};
  const std::vector<Rule> rules{{0, 0, {0, 4, Kind::float32}, true, near},
                                {0, 1, {4, 4, Kind::float32}, true, near},
                                {0, 2, {8, 4, Kind::integer}, true}};
  const auto plain = [](const std::vector<Queued>& queue) {
    return plain_mapping(record_info<Queued>(), queue.size(), queue.data());
  };
  return match_any_order(*backend, plain(got), plain(expected), rules);
}

TEST(AnyOrder, PassesRoundedShufflesAndFindsOneWrongEntry) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed, 0);
    // So close together that rounding changes their order.
    std::vector<Queued> expected(1 + random.below(2000));
    for (Queued& entry : expected) {
      entry = {static_cast<float>(random.uniform(1, 1.001)),
               static_cast<float>(1 + random.below(40)), static_cast<int>(random.below(3))};
    }
    std::vector<Queued> got = expected;
    std::shuffle(got.begin(), got.end(), random);
    for (Queued& entry : got) {
      entry.a *= static_cast<float>(1 + random.uniform(-1e-6, 1e-6));
    }
    EXPECT_FALSE(match_queues(got, expected)) << "seed " << seed;
    got[random.below(got.size())].b += 0.5F;
    EXPECT_EQ(match_queues(got, expected).value_or(Mismatch{}).column, 1U) << "seed " << seed;
  }
}

TEST(AnyOrder, FindsFieldsThatWereSwappedBetweenEntries) {
  EXPECT_TRUE(match_queues({{1, 4, 0}, {2, 3, 0}}, {{1, 3, 0}, {2, 4, 0}}));
}

TEST(AnyOrder, CountsEqualEntries) {
  EXPECT_TRUE(match_queues({{1, 1, 0}, {1, 1, 0}, {2, 2, 0}}, {{1, 1, 0}, {2, 2, 0}, {2, 2, 0}}));
}

}  // namespace
}  // namespace layoutbench::detail
