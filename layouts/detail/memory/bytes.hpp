#pragma once

#include <layoutbench/layouts/detail/memory/storage.hpp>

namespace layoutbench::detail {

/// Zeroed bytes with no layout, in any memory.
class Bytes {
 public:
  Bytes() = default;

  Bytes(Index size, const Memory& memory) : region_{size} {
    allocation_ = memory.allocate(region_, std::byte{0});
  }

  [[nodiscard]] std::byte* data() const { return region_.base; }
  [[nodiscard]] Index size() const { return region_.row_bytes; }

 private:
  Region region_;
  Allocation allocation_;
};

}  // namespace layoutbench::detail
