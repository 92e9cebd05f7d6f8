#pragma once

#include <bit>
#include <layoutbench/layouts/detail/basics.hpp>
#include <tuple>

namespace layoutbench::detail {

/// One integer for each width. nvcc takes a struct or a `uint4` apart, and on some routes does not
/// put it together again, so that a 16-byte store becomes four.
template <Index Bytes>
using Word = std::tuple_element_t<
    std::countr_zero(Bytes),
    std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, __uint128_t>>;

/// The widest scalar that a local variable of this alignment can be made of.
LAYOUTBENCH_HD constexpr Index grain_bytes(Index alignment) { return widest_word(alignment | 8); }

}  // namespace layoutbench::detail
