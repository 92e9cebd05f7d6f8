#pragma once

// Reads the elements of a program's collection back from the backend, and says how two may differ.

#include <layoutbench/layouts/detail/memory/bytes.hpp>

#include "bench/backend/backend.hpp"
#include "bench/check/tolerance.hpp"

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

/// Where a collection is not what it should be.
struct Mismatch {
  Index column;
  /// In an unordered collection, that of an expected element which nothing matches.
  Index index;
  std::string expected;
  /// Empty in an unordered collection.
  std::string got{};
};

}  // namespace layoutbench::detail
