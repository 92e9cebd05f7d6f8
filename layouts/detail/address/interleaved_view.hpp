#pragma once

#include <layoutbench/layouts/detail/address/layout.hpp>

namespace layoutbench::detail {

/// How the columns of a record are packed into one or two arrays of structs.
template <Index Columns>
struct Packing {
  std::array<Slot, Columns> slots{};
  std::array<Index, 2> stride_bytes{};
  /// What a struct of that kind would promise the compiler.
  Index alignment = 1;
};

template <class Record>
constexpr auto struct_packing(Index alignment) {
  Packing<column_count<Record>> packing;
  for (Index c = 0; c < column_count<Record>; ++c) {
    packing.slots[c] = {0, columns<Record>[c].offset_bytes};
  }
  packing.stride_bytes[0] = round_up(sizeof(Record), alignment);
  packing.alignment = alignment;
  return packing;
}

template <class Layout, class Record>
inline constexpr auto packing_of = Layout::template packing<Record>();

/// The view of any layout that keeps several columns of a record together. Neighbouring columns
/// share an access up to the struct's alignment or, in a `Wide` view, as far as the stride allows.
template <class Layout, class Record, bool Wide = false>
struct InterleavedView {
  using Widened = InterleavedView<Layout, Record, true>;

  static constexpr bool by_rows = false;
  template <Index C>
  static constexpr Index plane = packing_of<Layout, Record>.slots[C].plane;
  template <Index C>
  static constexpr Index offset_bytes = packing_of<Layout, Record>.slots[C].offset_bytes;
  template <Index P>
  static constexpr Index stride_bytes = packing_of<Layout, Record>.stride_bytes[P];
  template <Index P>
  static constexpr Index word_bytes =
      widest_word(stride_bytes<P> | (Wide ? 0 : packing_of<Layout, Record>.alignment));

  std::byte* planes[stride_bytes<1> == 0 ? 1 : 2];

  static InterleavedView of(const Mapping& mapping) {
    InterleavedView view{};
    for (Index p = 0; p < mapping.planes.size(); ++p) {
      view.planes[p] = mapping.row_start(mapping.planes[p], 0);
    }
    return view;
  }

  template <Index P>
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE std::byte* element(const Position& at) const {
    return in_global_memory(planes[P]) + at.index * stride_bytes<P>;
  }

  template <Index C, Index Step>
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE std::byte* address(const Position& at, Index k) const {
    return element<plane<C>>(at) + offset_bytes<C> + k * (offset_bytes<C + Step> - offset_bytes<C>);
  }
};

template <class View>
concept Interleaved = requires {
  typename View::Widened;
};

}  // namespace layoutbench::detail
