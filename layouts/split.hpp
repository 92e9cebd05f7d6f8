#pragma once

#include <layoutbench/layouts/detail/address/interleaved_view.hpp>
#include <layoutbench/layouts/detail/record/selection.hpp>

namespace layoutbench {

/// Two arrays of structs: the fields in `Hot`, and the rest. It keeps a record's used fields
/// together without dragging the others along. The layout is `Split::By<Fields<...>>`.
struct Split {
  template <class Hot>
  struct By {
    static constexpr const char* name = "split";

    template <class Record>
    static constexpr auto packing() {
      constexpr auto& hot = detail::column_mask<Record, Hot>;
      constexpr bool any_hot = !detail::selected_columns<Record, Hot>.empty();
      detail::Packing<hot.size()> packing;
      std::array<Index, 2> alignments{1, 1};
      // Widest alignment first, so that neither struct has a hole.
      for (Index alignment = detail::vector_bytes; alignment > 0; alignment /= 2) {
        for (Index c = 0; c < hot.size(); ++c) {
          if (detail::columns<Record>[c].alignment == alignment) {
            const Index plane = hot[c] || !any_hot ? 0 : 1;
            packing.slots[c] = {plane, packing.stride_bytes[plane]};
            packing.stride_bytes[plane] += detail::columns<Record>[c].bytes;
            alignments[plane] = std::max(alignments[plane], alignment);
          }
        }
      }
      for (Index plane = 0; plane < 2; ++plane) {
        Index& stride = packing.stride_bytes[plane];
        stride = detail::round_up(stride, alignments[plane]);
      }
      packing.alignment = alignments[0];
      return packing;
    }

    template <class Record>
    static detail::Mapping map(Shape shape) {
      constexpr auto& packed = detail::packing_of<By, Record>;
      detail::Mapping mapping =
          detail::empty_mapping(detail::record_info<Record>(), shape.count(), shape.count());
      for (const Index stride : packed.stride_bytes) {
        if (stride != 0) {
          mapping.planes.push_back({mapping.regions.size(), 0, stride});
          mapping.regions.push_back({shape.count() * stride});
        }
      }
      mapping.slots.assign(packed.slots.begin(), packed.slots.end());
      return mapping;
    }

    template <class Record>
    using View = detail::InterleavedView<By, Record>;
  };
};

}  // namespace layoutbench
