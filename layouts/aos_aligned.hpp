#pragma once

#include <layoutbench/layouts/detail/address/interleaved_view.hpp>

namespace layoutbench {

/// An array of the struct, each padded to a multiple of 16 bytes. A record read at random takes
/// fewer and wider loads; a kernel that streams moves the padding too.
struct AosAligned {
  static constexpr const char* name = "aos_aligned";

  template <class Record>
  static constexpr auto packing() {
    return detail::struct_packing<Record>(detail::vector_bytes);
  }

  template <class Record>
  static detail::Mapping map(Shape shape) {
    return detail::struct_mapping(detail::record_info<Record>(), shape.count(),
                                  packing<Record>().stride_bytes[0]);
  }

  template <class Record>
  using View = detail::InterleavedView<AosAligned, Record>;
};

}  // namespace layoutbench
