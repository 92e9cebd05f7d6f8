#pragma once

#include <layoutbench/layouts/detail/memory/bytes.hpp>

#include "bench/backend/backend.hpp"

namespace layoutbench::detail {

/// One allocation, from which regions are cut in turn and aligned as `cudaMalloc` would align them.
/// Data can so change places without the allocator, which would hand back the same addresses.
class Slab final : public Memory {
 public:
  Slab(Backend& backend, Index bytes) : backend_(backend), bytes_(bytes, backend.memory()) {}

  /// The most that this allocated mapping can take, with a gap before it.
  static Index room_for(const Mapping& mapping);

  [[nodiscard]] Index size() const { return bytes_.size(); }

  /// Takes back all regions.
  void clear() { used_bytes_ = 0; }
  void skip(Index bytes) { used_bytes_ += bytes; }
  void leave_gap(Random& random);

  /// A pitched region must have its pitch already. The bytes stay as they
  /// are, since inputs are about to replace them.
  [[nodiscard]] Allocation allocate(Region& region, std::byte fill) const override;
  void write(void* to, const void* from, Index bytes) const override;

 private:
  Backend& backend_;
  Bytes bytes_;
  mutable Index used_bytes_ = 0;
};

}  // namespace layoutbench::detail
