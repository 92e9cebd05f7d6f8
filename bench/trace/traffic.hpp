#pragma once

#include <map>

#include "bench/check/reference.hpp"

namespace layoutbench::detail {

struct Traffic {
  double moved_bytes;
  double footprint_bytes;
};

/// Models the DRAM traffic of one cold launch, from the addresses of a stretch of records: those of
/// their own fields, and those that the body is seen to read of others.
class TrafficModel {
 public:
  TrafficModel(Reference& reference, const Backend& backend);

  /// The bytes that the kernel needs, in any layout.
  [[nodiscard]] double useful_bytes() const;
  [[nodiscard]] Traffic of(const LayoutInfo& layout, const Mapping& mapping) const;

 private:
  /// Side arrays and results, which are the same in every layout.
  [[nodiscard]] Index bytes_beside() const;
  [[nodiscard]] Traffic model(const Mapping& mapping) const;

  const Problem& problem_;
  Index fetch_bytes_;
  Index l2_bytes_;
  Selection own_reads_;
  Selection stored_;
  /// Two stretches: the first only warms the model's cache, and the second is counted.
  Index first_ = 0;
  Index warm_records_ = 0;
  Index counted_records_ = 0;
  std::vector<OtherRead> reads_[2];
  mutable std::map<const LayoutInfo*, Traffic> known_;
};

}  // namespace layoutbench::detail
