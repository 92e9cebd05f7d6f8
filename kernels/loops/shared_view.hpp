#pragma once

#include <layoutbench/layouts/detail/address/addresses.hpp>

namespace layoutbench::detail {

/// Where a group's elements lie in a tile of shared memory; a stride of 0 if they do not.
struct TilePart {
  Index offset_bytes = 0;
  Index stride_bytes = 0;
  /// The widest access to it.
  Index word_bytes = vector_bytes;
};

/// One record of a layout, of which the groups that `Parts::of(group)` places are in slot `slot`
/// of a tile in shared memory. The other groups are where `global` has them.
template <class View, class Parts>
struct SharedView : View::Is {
  template <Index G>
  static constexpr Index tile_offset = Parts::of(G).offset_bytes;
  template <Index G>
  static constexpr Index tile_stride = Parts::of(G).stride_bytes;
  static constexpr bool is_shared(Index group) { return Parts::of(group).stride_bytes != 0; }
  template <Index G>
  static constexpr bool in_shared = is_shared(G);
  template <Index G, Index Width>
  static constexpr Index word_bytes = in_shared<G>
                                          ? widest_word(tile_stride<G> | Parts::of(G).word_bytes)
                                          : View::template word_bytes<G, Width>;

  const View& global;
  uint4* shared;
  unsigned slot;

  __device__ SharedView(const View& view, uint4* tile, unsigned tile_slot)
      : global(view), shared(tile), slot(tile_slot) {}

  template <Index G, class... Further>
  LAYOUTBENCH_DETAIL_INLINE std::byte* element([[maybe_unused]] const Position& at,
                                               Further... further) const {
    if constexpr (!in_shared<G>) {
      return global.template element<G>(at, further...);
    } else {
      return reinterpret_cast<std::byte*>(shared) + tile_offset<G> +
             slot * unsigned{tile_stride<G>};
    }
  }
};

}  // namespace layoutbench::detail
