#pragma once

// Records and layouts drawn from a seed at compile time.

#include <layoutbench/layouts.hpp>
#include <tuple>

namespace drawn {

using layoutbench::Index;

/// A number below `bound` for each seed and draw.
constexpr Index below(Index seed, Index draw, Index bound) {
  Index x = (seed * 1000 + draw + 1) * 0x9E3779B97F4A7C15U;
  x = (x ^ x >> 30U) * 0xBF58476D1CE4E5B9U;
  return (x ^ x >> 27U) % 1000003 % bound;
}

struct Three {
  float x, y, z;
};
struct alignas(16) Quad {
  std::int32_t lanes[4];
};
struct Nested {
  std::uint8_t flag;
  double value;
};
LAYOUTBENCH_RECORD(Nested, flag, value);

using MemberTypes = std::tuple<std::uint8_t, std::int16_t, float, std::uint32_t, double, Three,
                               Quad, Nested, std::uint8_t[3], std::int16_t[5], float[4], Nested[2]>;

template <Index Seed, Index Position>
using MemberType =
    std::tuple_element_t<below(Seed, Position, std::tuple_size_v<MemberTypes>), MemberTypes>;

template <Index Seed>
struct Record {
  MemberType<Seed, 0> a;
  MemberType<Seed, 1> b;
  MemberType<Seed, 2> c;
  MemberType<Seed, 3> d;
  MemberType<Seed, 4> e;
};

/// The members that fall into bin `Bin` when each is thrown into one of `Bins`.
template <class R, Index Seed, Index Bins, Index Bin>
struct Thrown {
  template <Index Position, auto Member>
  using If = std::conditional_t<below(Seed, 10 + Position, Bins) == Bin,
                                layoutbench::Fields<Member>, layoutbench::Fields<>>;
  using Type = layoutbench::detail::Join<If<0, &R::a>, If<1, &R::b>, If<2, &R::c>, If<3, &R::d>,
                                         If<4, &R::e>>;
};

template <class R, Index Seed, Index Bins, Index Bin>
using Some = typename Thrown<R, Seed, Bins, Bin>::Type;

template <class R, Index Seed>
using Groups = layoutbench::Groups<Some<R, Seed, 3, 0>, layoutbench::Padded<Some<R, Seed, 3, 1>>>;

template <Index Seed>
using Tiles = layoutbench::Aosoa<(Index{2} << below(Seed, 20, 10))>;

/// What no public layout offers, but a contributor's may: groups of several columns in tiles, in
/// pitched rows or behind a table.
template <Index Seed>
struct Cut : layoutbench::detail::LayoutBase<Cut<Seed>> {
  template <class R>
  static constexpr auto scheme() {
    const auto kind = static_cast<layoutbench::detail::RowKind>(Seed % 3);
    return Groups<R, Seed + 100>::template scheme<R>().cut_into(kind,
                                                                Index{16} << below(Seed, 21, 4));
  }
};

}  // namespace drawn
