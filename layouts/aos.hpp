#pragma once

#include <layoutbench/layouts/detail/address/layout.hpp>

namespace layoutbench {

/// An array of the struct as it is. Fast when a kernel uses most of each record, above all at
/// random; a kernel that uses a few fields still moves the sectors around them.
struct Aos : detail::LayoutBase<Aos> {
  static constexpr const char* name = "aos";

  template <class Record>
  static constexpr auto scheme() {
    return detail::Scheme<Record>().add_as_it_is(0, sizeof(Record), alignof(Record));
  }
};

}  // namespace layoutbench
