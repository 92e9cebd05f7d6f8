#pragma once

#include <layoutbench/layouts/detail/address/layout.hpp>

namespace layoutbench {
namespace detail {

constexpr bool is_tile_length(Index tile) {
  return tile >= 2 && tile <= 1024 && std::has_single_bit(tile);
}

constexpr void place_in_tiles(auto& scheme, Index tile) {
  // In a short tile, an array of small columns would leave the next one unaligned.
  const Index widest = scheme.columns[scheme.by_falling_alignment[0]].alignment;
  if (tile < widest || tile < vector_bytes) {
    for (const Index column : scheme.by_falling_alignment) {
      scheme.start_group().add(column);
    }
  }
  scheme.add_rest_singly().cut_into(RowKind::dense, tile);
}

}  // namespace detail

/// Tiles of `Tile` records with an array for each column inside. The last tile is allocated whole.
template <Index Tile>
struct Aosoa : detail::LayoutBase<Aosoa<Tile>> {
  static_assert(detail::is_tile_length(Tile), "Aosoa<N> takes a power of two from 2 to 1024");

  template <class Record>
  static constexpr auto scheme() {
    detail::Scheme<Record> scheme;
    detail::place_in_tiles(scheme, std::bit_ceil(Tile));
    return scheme;
  }
};

}  // namespace layoutbench
