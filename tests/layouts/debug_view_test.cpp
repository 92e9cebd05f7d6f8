// Assertions are on here in any build. The record is this file's own, so its views are too.

#undef NDEBUG
#include <gtest/gtest.h>

#include <layoutbench/layouts.hpp>

namespace debugged {

struct Tile {
  float corners[4];
};
LAYOUTBENCH_RECORD(Tile, corners);

TEST(DebugView, CatchesAnIndexOutOfRange) {
  layoutbench::Buffer<Tile, layoutbench::Soa, layoutbench::Host> tiles(
      layoutbench::Shape::grid(3, 2));
  const auto view = tiles.view();
  EXPECT_EQ(view(1, 2).corners[3], 0);
  EXPECT_DEATH(view[6].corners[0] = 1, "past the end of the view");
  EXPECT_DEATH(view[0].corners[4] = 1, "past the end of an array member");
  EXPECT_DEATH(view(0, 3).corners[0] = 1, "not in the grid");
}

}  // namespace debugged
