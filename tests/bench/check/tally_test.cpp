#include "bench/check/tally.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace layoutbench::detail {
namespace {

struct Field {
  std::vector<float> before, expected, got;

  [[nodiscard]] Misses misses() const {
    Tally tally({0, 4, Kind::float32}, {1e-5});
    const auto bytes = [](const float& value) {
      return reinterpret_cast<const std::byte*>(&value);
    };
    Tally::add({&tally, 1}, got.size(), [&](Index i) -> Outcome {
      return {i, bytes(before[i]), bytes(expected[i]), bytes(got[i])};
    });
    return tally.misses();
  }
};

/// Values of any size, changed by anything from a few units in their last place to all they hold.
Field drawn_field(Random& random) {
  Field field;
  for (Index count = 1 + random.below(9000); count > 0; --count) {
    const auto value = static_cast<float>(std::pow(10, random.uniform(-20, 30)));
    field.before.push_back(value);
    field.expected.push_back(value * static_cast<float>(1 + std::pow(10, random.uniform(-6.5, 0))));
  }
  field.got = field.expected;
  return field;
}

TEST(Tally, AnErrorAsLargeAsTheChangeFailsWhateverElseIsInTheField) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed, 0);
    Field field = drawn_field(random);
    const Index wrong = random.below(field.got.size());
    field.got[wrong] = field.before[wrong];
    EXPECT_EQ(field.misses().kept, std::vector{wrong}) << "seed " << seed;
  }
}

TEST(Tally, FusedAndUnfusedArithmeticAgreeAlsoWhereTermsCancel) {
  Random random(1, 0);
  Field field;
  for (Index i = 0; i < 300000; ++i) {
    const auto a = static_cast<float>(random.uniform(1, 2));
    const auto b = static_cast<float>(random.uniform(1, 2));
    // One in a thousand cancels to nothing but rounding.
    const volatile float product = a * b;
    const float c = i % 1000 == 0 ? product : static_cast<float>(random.uniform(1, 4));
    field.before.push_back(0);
    field.expected.push_back(std::fma(a, b, -c));
    field.got.push_back(product - c);
  }
  EXPECT_EQ(field.misses().count, 0U);
  field.got[77] *= 1.01F;
  EXPECT_EQ(field.misses().kept, std::vector<Index>{77});
}

TEST(Tally, ASmallStepThatIsWrongEverywhereIsNotTakenForRounding) {
  Random random(1, 0);
  Field field;
  for (Index i = 0; i < 9000; ++i) {
    field.before.push_back(static_cast<float>(random.uniform(250, 500)));
    field.expected.push_back(field.before[i] + static_cast<float>(random.uniform(-1e-3, 1e-3)));
    field.got.push_back(field.before[i] + static_cast<float>(random.uniform(-1e-3, 1e-3)));
  }
  EXPECT_GT(field.misses().count, 6000U);
}

Misses misses_at(std::initializer_list<Index> elements) { return {elements.size(), elements}; }

TEST(Variation, OnlyTheElementsThatVaryAreExcused) {
  Variation variation;
  variation.learn(misses_at({9}), 1000);
  variation.learn(misses_at({9}), 1000);
  EXPECT_EQ(variation.unexcused(misses_at({9})), std::nullopt);
  EXPECT_EQ(variation.unexcused(misses_at({5, 9})), 5U);
}

TEST(Variation, WhereOtherElementsVaryInEachRunAFewMayDiffer) {
  Variation variation;
  variation.learn(misses_at({1}), 1000);
  variation.learn(misses_at({2}), 1000);
  Misses misses;
  for (Index element = 100; element < 120; ++element) {
    misses.add(element);
  }
  EXPECT_EQ(variation.unexcused(misses), std::nullopt);
  misses.add(120);
  EXPECT_EQ(variation.unexcused(misses), 100U);
  variation.learn(misses, 100);
  EXPECT_TRUE(variation.is_whole());
}

}  // namespace
}  // namespace layoutbench::detail
