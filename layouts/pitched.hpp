#pragma once

#include <layoutbench/layouts/soa.hpp>

namespace layoutbench {

/// A `cudaMallocPitch` plane for each column, so that every row starts aligned whatever its width.
/// A grid keeps its rows; a list is folded into rows.
struct Pitched : detail::LayoutBase<Pitched> {
  static constexpr const char* name = "pitched";

  template <class Record>
  static constexpr auto scheme() {
    return Soa::scheme<Record>().cut_into(detail::RowKind::pitched, 8192);
  }
};

}  // namespace layoutbench
