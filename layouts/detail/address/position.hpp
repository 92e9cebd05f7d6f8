#pragma once

#include <layoutbench/layouts/detail/basics.hpp>

namespace layoutbench::detail {

/// A record by index and by row and column. A layout uses one or the other, and the compiler drops
/// the arithmetic for the rest.
struct Position {
  Index index;
  Index row;
  Index column;
};

/// Division by a run-time value as one multiplication, since the GPU has no integer divider.
/// Exact while dividend x divisor is below 2^63.
struct Divider {
  Index divisor;
  Index reciprocal;

  static constexpr Divider by(Index divisor) {
    return {divisor, divisor == 0 ? 0 : divide_up(Index{1} << 63U, divisor)};
  }

  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE Position split(Index index) const {
#ifdef __CUDA_ARCH__
    const Index row = __umul64hi(2 * index, reciprocal);
#else
    const auto row = static_cast<Index>(static_cast<__uint128_t>(index) * reciprocal >> 63U);
#endif
    return {index, row, index - row * divisor};
  }
};

}  // namespace layoutbench::detail
