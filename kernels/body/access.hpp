#pragma once

// Moves fields between a layout and local records. All offsets are constants, so the compiler keeps
// a record in registers and emits the loads and stores of hand-written code.

#include <layoutbench/kernels/body/column_access.hpp>
#include <layoutbench/kernels/body/struct_access.hpp>

namespace layoutbench::detail {

/// Loads and stores the fields of `List`. A store has two steps, `aim` and `store`, so that a loop
/// can read all the pointers that it needs before it writes anything.
template <class Record, class View, class List>
using Access =
    std::conditional_t<Interleaved<View>, StructAccess<Record, View, ColumnsOf<Record, List>>,
                       ColumnAccess<Record, View, ColumnsOf<Record, List>>>;

/// Both steps at once.
template <class List, class View, class Record>
LAYOUTBENCH_DETAIL_INLINE void put(const View& view, const Position& at,
                                   const Local<Record>& record) {
  using Out = Access<Record, View, List>;
  Out::store(view, Out::aim(view, at), &record);
}

}  // namespace layoutbench::detail
