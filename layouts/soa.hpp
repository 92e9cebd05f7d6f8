#pragma once

#include <layoutbench/layouts/detail/address/layout.hpp>

namespace layoutbench {

/// An array for each column, all in one allocation. A kernel that streams moves only the fields
/// that it uses; a record read at random costs a fetch for each field.
struct Soa {
  static constexpr const char* name = "soa";

  template <class Record>
  static detail::Mapping map(Shape shape) {
    return detail::column_mapping(detail::record_info<Record>(), shape.count(), shape.count(),
                                  capacity_for(shape.count()));
  }

  template <class Record>
  struct View {
    static constexpr bool by_rows = false;

    std::byte* base;
    Index capacity;

    static View of(const detail::Mapping& mapping) {
      return {mapping.regions[0].base, capacity_for(mapping.count)};
    }

    template <Index C, Index Step>
    [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE std::byte* address(const detail::Position& at,
                                                               Index k) const {
      return detail::in_global_memory(base) + at.index * detail::column_bytes<Record, C> +
             capacity * detail::bytes_before_element<Record, C, Step>(k);
    }
  };

 private:
  /// Every array starts on a 128-byte line, even one of single bytes.
  static constexpr Index capacity_for(Index count) { return detail::round_up(count, 128); }
};

}  // namespace layoutbench
