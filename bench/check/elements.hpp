#pragma once

// Reads the elements of a program's collection back from the backend.

#include <layoutbench/layouts/detail/memory/bytes.hpp>

#include "bench/backend/backend.hpp"

namespace layoutbench::detail {

/// Room on the host for some elements, as a plain array.
class Elements {
 public:
  Elements(const RecordInfo& element, Index capacity)
      : element_(element), bytes_(capacity * element.bytes, HostMemory{}) {}

  /// The elements that are compared at a time, where the order counts.
  static Index chunk(const Mapping& collection);

  void read(Backend& backend, const Mapping& collection, Index first, Index count);
  [[nodiscard]] const std::byte* operator[](Index i) const {
    return bytes_.data() + i * element_.bytes;
  }

 private:
  RecordInfo element_;
  Bytes bytes_;
};

}  // namespace layoutbench::detail
