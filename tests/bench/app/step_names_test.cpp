#include "bench/app/step_names.hpp"

#include <gtest/gtest.h>

namespace layoutbench::detail {
namespace {

using Names = std::vector<std::string>;

TEST(StepNames, AreThoseOfTheProgramsOwnStep) {
  constexpr const char* source = R"(
    struct Pic;
    struct Other { void step(auto a, auto b, Stream s) const {} };
    template <int Order> struct Pic : Base {
      // void step(auto x, auto y, Stream s)
      void fill() { if (true) {} }
      template <class L> void step(View<Ion, L> ions, /* read */ const auto& grid, On on) const;
    };)";
  EXPECT_EQ(step_names(source, "sim::Pic<std::size_t>", 2), (Names{"ions", "grid"}));
  EXPECT_EQ(step_names(source, "Derived", 2), (Names{"", ""}));
}

TEST(StepNames, AnInheritedStepCountsAndAParameterMayHaveNoName) {
  EXPECT_EQ(step_names("struct A { void step(auto rays, auto /*unused*/, lb::Span<int>, const P, "
                       "lb::Stream); };\r\nstruct B : A {}; /* open",
                       "B", 4),
            (Names{"rays", "", "", ""}));
  EXPECT_EQ(step_names("", "B", 1), Names{""});
}

}  // namespace
}  // namespace layoutbench::detail
