#pragma once

#include <layoutbench/layouts/detail/basics.hpp>

namespace layoutbench::detail {

template <Index Bytes>
struct ByteCount {};

LAYOUTBENCH_HD std::uint8_t integer_of(ByteCount<1>);
LAYOUTBENCH_HD std::uint16_t integer_of(ByteCount<2>);
LAYOUTBENCH_HD std::uint32_t integer_of(ByteCount<4>);
LAYOUTBENCH_HD std::uint64_t integer_of(ByteCount<8>);
LAYOUTBENCH_HD __uint128_t integer_of(ByteCount<16>);

/// One integer for each width. nvcc takes a struct or a `uint4` apart, and on some routes does not
/// put it together again, so that a 16-byte store becomes four.
template <Index Bytes>
using Word = decltype(integer_of(ByteCount<Bytes>{}));

/// The widest scalar that a local variable of this alignment can be made of.
LAYOUTBENCH_HD constexpr Index grain_bytes(Index alignment) { return widest_word(alignment | 8); }

}  // namespace layoutbench::detail
