#pragma once

#include <layoutbench/layouts/aos.hpp>

namespace layoutbench {

/// An array of the struct, each padded to a multiple of 16 bytes. A record read at random takes
/// fewer and wider loads; a kernel that streams moves the padding too.
struct AosAligned : detail::LayoutBase<AosAligned> {
  static constexpr const char* name = "aos_aligned";

  template <class Record>
  static constexpr auto scheme() {
    return Aos::scheme<Record>().pad(detail::vector_bytes, false);
  }
};

}  // namespace layoutbench
