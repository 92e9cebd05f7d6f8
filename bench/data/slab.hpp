#pragma once

#include <layoutbench/layouts/detail/bytes.hpp>

#include "bench/core/backend.hpp"

namespace layoutbench::detail {

/// One allocation, from which regions are cut in turn and aligned as `cudaMalloc` would align them.
/// Data can so change places without the allocator, which would hand back the same addresses.
class Slab final : public Memory {
 public:
  /// With room for these allocated mappings in any order, each after a gap.
  Slab(Backend& backend, std::span<const Mapping> mappings);

  /// Takes back all regions.
  void clear() { used_bytes_ = 0; }
  void leave_gap(Random& random);

  /// A pitched region must have been allocated before, and keeps that pitch.
  [[nodiscard]] Allocation allocate(Region& region, std::byte fill) const override;
  void write(void* to, const void* from, Index bytes) const override;

 private:
  Backend& backend_;
  Bytes bytes_;
  mutable Index used_bytes_ = 0;
};

}  // namespace layoutbench::detail
