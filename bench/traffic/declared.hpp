#pragma once

#include "bench/check/record_runner.hpp"
#include "bench/traffic/model.hpp"
#include "bench/traffic/sectors.hpp"

namespace layoutbench::detail {

/// Models the DRAM traffic of one cold launch, from the addresses of a stretch of records: those of
/// their declared fields, and those that the body is seen to read of others.
class DeclaredTraffic final : public TrafficModel {
 public:
  explicit DeclaredTraffic(RecordRunner& runner);

  /// Fills in `dram_bytes` and `footprint_bytes`. The mapping must be allocated.
  [[nodiscard]] std::vector<Counts> counts(std::span<const Placement> placements) override;
  /// The bytes that the kernel needs, in any layout.
  [[nodiscard]] double useful_bytes() const;

 private:
  /// Side arrays and results, which are the same in every layout.
  [[nodiscard]] Index bytes_beside() const;
  /// What the counted stretch adds to the warm one, scaled up to all records.
  [[nodiscard]] Sectors::Totals simulate(const Mapping& mapping, const Selection& own_reads,
                                         bool with_others) const;

  const RecordRunner& runner_;
  const Problem& problem_;
  Selection own_reads_;
  /// Two stretches: the first only warms the model's cache, and the second is counted.
  Index first_ = 0;
  Index warm_records_ = 0;
  Index counted_records_ = 0;
  std::vector<OtherRead> reads_[2];
};

}  // namespace layoutbench::detail
