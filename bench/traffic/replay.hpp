#pragma once

// What a trace would cost in any layout, with no compiler and no GPU.

#include <map>
#include <mutex>

#include "bench/traffic/model.hpp"
#include "bench/traffic/part.hpp"
#include "bench/traffic/sample.hpp"

namespace layoutbench::detail {

class Replay final : public TrafficModel {
 public:
  /// The trace must outlive this.
  explicit Replay(const Trace& trace);

  /// Fills in all but `footprint_bytes`. A group of columns that an earlier call had is not
  /// replayed again. Throws `Error` for placements of other collections than the trace's.
  /// Several threads may call it at once.
  [[nodiscard]] std::vector<Counts> counts(std::span<const Placement> placements) override;

  /// The columns that a launch touches, in any layout.
  [[nodiscard]] const std::vector<ColumnUse>& uses(Index launch) const {
    return samples_[launch].uses();
  }

 private:
  struct Known {
    std::mutex mutex;
    std::vector<PartCounts> launches;
  };

  const std::vector<PartCounts>& counts_of(const Part& part);
  void add(Index collection, const Placement& placement, std::vector<PartCounts>& sums);

  const Trace& trace_;
  std::vector<Sample> samples_;
  std::mutex mutex_;
  std::map<std::vector<Index>, Known> known_;
};

}  // namespace layoutbench::detail
