#include "bench/check/any_order.hpp"

#include <gtest/gtest.h>

#include "bench/backend/parallel.hpp"

namespace layoutbench::detail {
namespace {

struct Queued {
  float a, b;
  int kind;
};

/// The first `lanes` of b, kind and a are compared.
Pairing pair_queues(const std::vector<Queued>& got, const std::vector<Queued>& expected,
                    Index lanes = 3) {
  const Tolerance near{0, 1e-5};
  const std::vector<Rule> rules{{0, 1, {4, 4, Kind::float32}, true, near},
                                {0, 2, {8, 4, Kind::integer}, true},
                                {0, 0, {0, 4, Kind::float32}, true, near}};
  const auto read = [](const std::vector<Queued>& queue) {
    return Elements{reinterpret_cast<const std::byte*>(queue.data()), sizeof(Queued)};
  };
  return pair_in_any_order(read(got), read(expected), got.size(), std::span(rules).first(lanes), 0);
}

Index alone(const std::vector<Queued>& got, const std::vector<Queued>& expected) {
  return pair_queues(got, expected).alone.count;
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
    EXPECT_EQ(alone(got, expected), 0U) << "seed " << seed;
    got[random.below(got.size())].b += 0.5F;
    EXPECT_EQ(pair_queues(got, expected).blamed, std::vector<Index>{0}) << "seed " << seed;
  }
}

TEST(AnyOrder, FindsFieldsThatWereSwappedBetweenEntries) {
  EXPECT_EQ(alone({{1, 4, 0}, {2, 3, 0}}, {{1, 3, 0}, {2, 4, 0}}), 1U);
}

TEST(AnyOrder, CountsEqualEntries) {
  EXPECT_EQ(alone({{1, 1, 0}, {1, 1, 0}, {2, 2, 0}}, {{1, 1, 0}, {2, 2, 0}, {2, 2, 0}}), 1U);
}

TEST(AnyOrder, PairsValuesThatLieCloserThanTheirRounding) {
  Random random(1, 0);
  std::vector<Queued> expected(5000);
  for (Queued& entry : expected) {
    entry.b = static_cast<float>(random.uniform(1, 1.001));
  }
  std::vector<Queued> got = expected;
  for (Queued& entry : got) {
    entry.b *= static_cast<float>(1 + random.uniform(-1e-6, 1e-6));
  }
  EXPECT_EQ(pair_queues(got, expected, 1).alone.count, 0U);
}

TEST(AnyOrder, SortsOnAllCoresAsOnOne) {
  Random random(2, 0);
  std::vector<std::uint64_t> numbers(150001);
  std::ranges::generate(numbers, random);
  std::vector<std::uint64_t> sorted = numbers;
  std::ranges::sort(sorted);
  sort_in_parallel(numbers);
  EXPECT_EQ(numbers, sorted);
}

}  // namespace
}  // namespace layoutbench::detail
