#pragma once

#include <layoutbench/layouts/detail/address/layout.hpp>

namespace layoutbench {

/// An array for each column, all in one allocation. A kernel that streams moves only the fields
/// that it uses; a record read at random costs a fetch for each field.
struct Soa : detail::LayoutBase<Soa> {
  static constexpr const char* name = "soa";

  template <class Record>
  static constexpr auto scheme() {
    return detail::Scheme<Record>().add_rest_singly();
  }
};

}  // namespace layoutbench
