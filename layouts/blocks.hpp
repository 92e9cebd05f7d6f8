#pragma once

#include <layoutbench/layouts/detail/address/layout.hpp>

namespace layoutbench {

/// A table with a struct of pointers for each block, each to one of that block's arrays, all in one
/// slab. Every access waits for its pointer first. A block is a grid's row or part of a list.
struct Blocks {
  static constexpr const char* name = "blocks";

  template <class Record>
  static detail::Mapping map(Shape shape) {
    constexpr Index list_width = 1024;
    const Index width = detail::folded_width(shape, list_width);
    detail::Mapping mapping = detail::column_mapping(detail::record_info<Record>(), shape.count(),
                                                     width, detail::round_up(width, 32));
    mapping.wants_table = true;
    return mapping;
  }

  template <class Record>
  struct View {
    static constexpr bool by_rows = true;

    std::byte* const* table;

    static View of(const detail::Mapping& mapping) { return {mapping.table}; }

    template <Index C, Index Step>
    [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE std::byte* address(const detail::Position& at,
                                                               Index k) const {
      std::byte* const array =
          detail::in_global_memory(table)[at.row * detail::column_count<Record> + C + k * Step];
      return detail::in_global_memory(array) + at.column * detail::column_bytes<Record, C>;
    }
  };
};

}  // namespace layoutbench
