#pragma once

#include <layoutbench/layouts/detail/address/layout.hpp>

namespace layoutbench {

/// A `cudaMallocPitch` plane for each column, so that every row starts aligned whatever its width.
/// A grid keeps its rows; a list is folded into rows.
struct Pitched {
  static constexpr const char* name = "pitched";

  template <class Record>
  static detail::Mapping map(Shape shape) {
    constexpr Index list_width = 8192;
    detail::Mapping mapping = detail::empty_mapping(detail::record_info<Record>(), shape.count(),
                                                    detail::folded_width(shape, list_width));
    for (const detail::Column& column : detail::columns<Record>) {
      const Index c = mapping.slots.size();
      mapping.regions.push_back({mapping.row_records * column.bytes, mapping.rows(), true});
      mapping.planes.push_back({c, 0, column.bytes});
      mapping.slots.push_back({c, 0});
    }
    return mapping;
  }

  template <class Record>
  struct View {
    static constexpr bool by_rows = true;

    struct Plane {
      std::byte* base;
      std::size_t pitch_bytes;
    };
    Plane planes[detail::column_count<Record>];

    static View of(const detail::Mapping& mapping) {
      View view{};
      for (Index c = 0; c < mapping.regions.size(); ++c) {
        view.planes[c] = {mapping.regions[c].base, mapping.regions[c].pitch_bytes};
      }
      return view;
    }

    template <Index C, Index Step>
    [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE std::byte* address(const detail::Position& at,
                                                               Index k) const {
      const Plane& plane = planes[C + k * Step];
      return detail::in_global_memory(plane.base) + at.row * plane.pitch_bytes +
             at.column * detail::column_bytes<Record, C>;
    }
  };
};

}  // namespace layoutbench
