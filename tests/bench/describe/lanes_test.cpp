#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <complex>
#include <layoutbench/bench/describe/lanes.hpp>

#include "bench/data/values.hpp"

#if __has_include(<glm/glm.hpp>) && __has_include(<eigen3/Eigen/Core>)
#include <eigen3/Eigen/Core>
#include <glm/glm.hpp>
#endif

namespace lanes_test {

using namespace layoutbench;
using namespace layoutbench::detail;
using Lanes = std::vector<Lane>;

struct Hit {
  std::complex<float> at[2];
  bool inside;
  double distance;
  std::int16_t bounces;
};

struct Flags {
  unsigned low : 3, high : 5;
};

class Doubles {
 public:
  [[nodiscard]] double sum() const { return values_[0] + values_[1]; }

 private:
  double values_[2];
};

class Counts {
 public:
  [[nodiscard]] int sum() const { return values_[0] + values_[1]; }

 private:
  int values_[2];
};

struct alignas(16) Aligned {
  Aligned(float a, float b, float c) : x(a), y(b), z(c) {}
  float x, y, z;
};

TEST(Lanes, GlmAndEigenNameTheirElements) {
#ifdef GLM_VERSION
  EXPECT_EQ(lanes_of<glm::vec3>(), even_lanes(Kind::float32, 4, 3));
  EXPECT_EQ(lanes_of<glm::ivec2>(), even_lanes(Kind::integer, 4, 2));
  EXPECT_EQ(lanes_of<glm::dmat2>(), even_lanes(Kind::float64, 8, 4));
  EXPECT_EQ(lanes_of<Eigen::Vector4f>(), even_lanes(Kind::float32, 4, 4));
  EXPECT_EQ(lanes_of<Eigen::Matrix3d>(), even_lanes(Kind::float64, 8, 9));
#else
  GTEST_SKIP() << "needs glm and Eigen";
#endif
}

TEST(Lanes, TheStandardLibraryNamesItsElements) {
  EXPECT_EQ(lanes_of<std::complex<double>>(), even_lanes(Kind::float64, 8, 2));
  EXPECT_EQ((lanes_of<std::array<std::uint16_t, 100>>()), even_lanes(Kind::integer, 2, 100));
}

TEST(Lanes, AnAggregateShowsItsMembersAndNotItsPadding) {
  Lanes expected = even_lanes(Kind::float32, 4, 4);
  expected.push_back({offsetof(Hit, inside), 1, Kind::choice});
  expected.push_back({offsetof(Hit, distance), 8, Kind::float64});
  expected.push_back({offsetof(Hit, bounces), 2, Kind::integer});
  EXPECT_EQ(lanes_of<Hit>(), expected);
}

TEST(Lanes, OtherClassesAreGuessed) {
  EXPECT_EQ(lanes_of<Doubles>(), even_lanes(Kind::float64, 8, 2, true));
  EXPECT_EQ(lanes_of<Counts>(), even_lanes(Kind::integer, 4, 2));
  EXPECT_EQ(lanes_of<Aligned>(), even_lanes(Kind::float32, 4, 3, true));
  ASSERT_EQ(lanes_of<Flags>().size(), 1U);
  EXPECT_EQ(lanes_of<Flags>()[0].bytes, sizeof(Flags));
}

TEST(Lanes, AGuessedDoubleIsAlsoTwoSensibleFloats) {
  for (Index seed = 0; seed < 100; ++seed) {
    Random random(seed, 0);
    std::byte bytes[8];
    generate_lane({0, 8, Kind::float64, true}, bytes, random);
    for (const Lane& lane :
         Lanes{{0, 8, Kind::float64}, {0, 4, Kind::float32}, {4, 4, Kind::float32}}) {
      EXPECT_NEAR(read_lane(lane, bytes), 1.25, 0.76);
    }
  }
}

TEST(Lanes, SixteenBitNumbersAreRead) {
  const std::uint16_t bits[] = {0xc100, 0x0001, 0x7c00, 0x3fc0};
  const auto* const bytes = reinterpret_cast<const std::byte*>(bits);
  EXPECT_EQ(read_lane({0, 2, Kind::float16}, bytes), -2.5);
  EXPECT_EQ(read_lane({2, 2, Kind::float16}, bytes), 0x1p-24);
  EXPECT_EQ(read_lane({4, 2, Kind::float16}, bytes), HUGE_VAL);
  EXPECT_EQ(read_lane({6, 2, Kind::bfloat16}, bytes), 1.5);
}

TEST(Lanes, ANudgeMovesOnlyNormalNumbers) {
  constexpr float largest = std::numeric_limits<float>::max();
  std::array<float, 4> values{1, 0, largest, HUGE_VALF};
  for (const Lane& lane : even_lanes(Kind::float32, 4, 4)) {
    nudge_lane(lane, reinterpret_cast<std::byte*>(values.data()), 1);
  }
  EXPECT_EQ(values, (std::array<float, 4>{std::nextafter(1.0F, 2.0F), 0, largest, HUGE_VALF}));
}

}  // namespace lanes_test
