#pragma once

#include <layoutbench/layouts/detail/address/interleaved_view.hpp>

namespace layoutbench {

/// An array of the struct as it is. Fast when a kernel uses most of each record, above all at
/// random; a kernel that uses a few fields still moves the sectors around them.
struct Aos {
  static constexpr const char* name = "aos";

  template <class Record>
  static constexpr auto packing() {
    return detail::struct_packing<Record>(alignof(Record));
  }

  template <class Record>
  static detail::Mapping map(Shape shape) {
    return detail::struct_mapping(detail::record_info<Record>(), shape.count(), sizeof(Record));
  }

  template <class Record>
  using View = detail::InterleavedView<Aos, Record>;
};

}  // namespace layoutbench
