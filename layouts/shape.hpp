#pragma once

#include <layoutbench/layouts/detail/basics.hpp>
#include <layoutbench/layouts/error.hpp>
#include <string>

namespace layoutbench {

/// How many records there are, and whether they form a list or a row-major grid.
class Shape {
 public:
  static constexpr Index max_count = Index{1} << 40U;

  /// A list. Implicit, so that a count can stand for a shape.
  Shape(Index count) : count_(count) {  // NOLINT(google-explicit-constructor)
    if (count > max_count) {
      throw TooLarge(std::to_string(count) + " records are more than the limit of 2^40");
    }
  }

  static Shape grid(Index width, Index height) {
    // Rows are found by a multiplication that is exact up to this product.
    constexpr Index max_count_times_width = Index{1} << 62U;
    const std::string grid = "a grid of " + std::to_string(width) + " x " + std::to_string(height);
    if (width == 0) {
      throw Error(grid + " has no columns; give it a width of 1 or more");
    }
    if (height > max_count / width || width * height > max_count_times_width / width) {
      throw TooLarge(grid + " passes the limit of 2^40 records or of 2^62 for records x width");
    }
    Shape shape(width * height);
    shape.width_ = width;
    return shape;
  }

  [[nodiscard]] LAYOUTBENCH_HD Index count() const { return count_; }
  [[nodiscard]] LAYOUTBENCH_HD bool is_grid() const { return width_ != 0; }
  /// A list is one row.
  [[nodiscard]] LAYOUTBENCH_HD Index width() const { return is_grid() ? width_ : count_; }
  [[nodiscard]] LAYOUTBENCH_HD Index height() const { return is_grid() ? count_ / width_ : 1; }

 private:
  template <class, class>
  friend class View;

  LAYOUTBENCH_HD Shape(Index count, Index width) : count_(count), width_(width) {}

  Index count_;
  Index width_ = 0;
};

}  // namespace layoutbench
