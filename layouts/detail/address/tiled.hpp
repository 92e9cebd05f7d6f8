#pragma once

#include <layoutbench/layouts/detail/address/layout.hpp>

namespace layoutbench::detail {

/// Tiles of `Tile` records with an array for each column inside. The last tile is allocated whole.
template <Index Tile>
struct Tiled {
  static_assert(Tile % vector_bytes == 0, "each array of a tile must start on 16 bytes");

  template <class Record>
  static Mapping map(Shape shape) {
    return column_mapping(record_info<Record>(), shape.count(), Tile, Tile);
  }

  template <class Record>
  struct View {
    static constexpr bool by_rows = false;

    std::byte* base;

    static View of(const Mapping& mapping) { return {mapping.regions[0].base}; }

    template <Index C, Index Step>
    [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE std::byte* address(const Position& at, Index k) const {
      constexpr Index tile_bytes = Tile * bytes_before<Record, column_count<Record>>;
      return in_global_memory(base) + at.index / Tile * tile_bytes +
             at.index % Tile * column_bytes<Record, C> +
             Tile * bytes_before_element<Record, C, Step>(k);
    }
  };
};

}  // namespace layoutbench::detail
