#pragma once

#include <map>

#include "bench/data/problem.hpp"

namespace layoutbench::detail {

struct Traffic {
  double moved_bytes;
  double footprint_bytes;
};

/// Models the DRAM traffic of one cold launch, from the addresses of a stretch of records: those of
/// their own fields, and those that the body is seen to read of others.
class TrafficModel {
 public:
  TrafficModel(const Problem& problem, const Backend& backend);

  /// The bytes that the kernel needs, in any layout.
  [[nodiscard]] double useful_bytes() const;
  [[nodiscard]] Traffic of(const LayoutInfo& layout, const Mapping& mapping) const;

  /// Columns of another record that the body reads; none stands for all its `Reads`.
  struct Read {
    Index index;
    Index first_column;
    Index columns;
  };

 private:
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
  std::vector<Read> reads_[2];
  mutable std::map<const LayoutInfo*, Traffic> known_;
};

}  // namespace layoutbench::detail
