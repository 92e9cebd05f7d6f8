#pragma once

#include <layoutbench/layouts/detail/address/layout.hpp>

namespace layoutbench {

/// Tiles of `Tile` records with an array for each column inside. The last tile is allocated whole.
template <Index Tile>
struct Aosoa : detail::LayoutBase<Aosoa<Tile>> {
  static_assert(Tile >= 2 && Tile <= 1024 && std::has_single_bit(Tile),
                "Aosoa<N> takes a power of two from 2 to 1024");

  template <class Record>
  static constexpr auto scheme() {
    detail::Scheme<Record> scheme;
    // In a short tile, an array of small columns would leave the next one unaligned.
    const Index widest = detail::columns<Record>[scheme.by_falling_alignment[0]].alignment;
    if (Tile < std::max(widest, detail::vector_bytes)) {
      for (const Index column : scheme.by_falling_alignment) {
        scheme.start_group().add(column);
      }
    }
    return scheme.add_rest_singly().cut_into(detail::RowKind::dense, std::bit_ceil(Tile));
  }
};

}  // namespace layoutbench
