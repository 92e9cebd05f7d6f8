#pragma once

#include <layoutbench/kernels/body/local.hpp>
#include <layoutbench/layouts/detail/address/position.hpp>
#include <layoutbench/layouts/detail/record/selection.hpp>

namespace layoutbench::detail {

/// For a layout with an array for each column. `Width` neighbouring records share each access.
template <class Record, class View, class Columns>
struct ColumnAccess;

template <class Record, class View, Index... C>
struct ColumnAccess<Record, View, ColumnList<C...>> {
  /// Up to this many addresses are worth two registers each from the loads to the stores.
  static constexpr bool keeps_addresses = sizeof...(C) <= 16;

  struct Targets {
    Position at;
    std::byte* addresses[keeps_addresses ? sizeof...(C) + 1 : 1];
  };

  template <Index Width = 1>
  LAYOUTBENCH_DETAIL_INLINE static void load([[maybe_unused]] const View& view,
                                             [[maybe_unused]] const Position& at,
                                             [[maybe_unused]] Local<Record>* records) {
    (load_column<C, Width>(view.template address<C, 0>(at, 0), records), ...);
  }

  LAYOUTBENCH_DETAIL_INLINE static Targets aim([[maybe_unused]] const View& view,
                                               const Position& at) {
    if constexpr (keeps_addresses) {
      return {at, {view.template address<C, 0>(at, 0)...}};
    } else {
      return {at, {}};
    }
  }

  template <Index Width = 1>
  LAYOUTBENCH_DETAIL_INLINE static void store([[maybe_unused]] const View& view,
                                              [[maybe_unused]] const Targets& targets,
                                              [[maybe_unused]] const Local<Record>* records) {
    if constexpr (keeps_addresses) {
      [[maybe_unused]] Index next = 0;
      (store_column<C, Width>(targets.addresses[next++], records), ...);
    } else {
      Position at = targets.at;
#ifdef __CUDA_ARCH__
      // Hides the position, or the compiler would keep the addresses of the loads after all.
      if constexpr (View::by_rows) {
        asm volatile("" : "+l"(at.row), "+l"(at.column));
      } else {
        asm volatile("" : "+l"(at.index));
      }
#endif
      (store_column<C, Width>(view.template address<C, 0>(at, 0), records), ...);
    }
  }

 private:
  template <Index Column, Index Width>
  LAYOUTBENCH_DETAIL_INLINE static void load_column(const std::byte* from, Local<Record>* records) {
    constexpr Index bytes = column_bytes<Record, Column>;
    constexpr Index word =
        Width == 1 ? column_alignment<Record, Column> : widest_word(Width * bytes);
    alignas(vector_bytes) unsigned char lanes[Width * bytes];
    load_bytes<Width * bytes, word>(lanes, from);
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Width; ++r) {
      memcpy(records[r].bytes + column_offset<Record, Column>, lanes + r * bytes, bytes);
    }
  }

  template <Index Column, Index Width>
  LAYOUTBENCH_DETAIL_INLINE static void store_column(std::byte* to, const Local<Record>* records) {
    constexpr Index bytes = column_bytes<Record, Column>;
    constexpr Index word =
        Width == 1 ? column_alignment<Record, Column> : widest_word(Width * bytes);
    alignas(vector_bytes) unsigned char lanes[Width * bytes];
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Width; ++r) {
      memcpy(lanes + r * bytes, records[r].bytes + column_offset<Record, Column>, bytes);
    }
    store_bytes<Width * bytes, word>(to, lanes);
  }
};

}  // namespace layoutbench::detail
