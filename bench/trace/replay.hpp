#pragma once

// What a trace would cost in any layout, with no compiler and no GPU.

#include <map>

#include "bench/trace/counts.hpp"
#include "bench/trace/placement.hpp"
#include "bench/trace/sample.hpp"

namespace layoutbench::detail {

class Replay {
 public:
  /// The trace must outlive this.
  explicit Replay(const Trace& trace);

  /// For each launch. `placements` are those of the trace's first collections; the others must have
  /// one column, and lie as plain arrays. A group of columns that an earlier call had is not
  /// replayed again. Throws `Error` for placements of other collections.
  [[nodiscard]] std::vector<Counts> counts(std::span<const Placement> placements);
  [[nodiscard]] double cost_seconds(std::span<const Placement> placements);

  /// The columns that a launch touches, in any layout.
  [[nodiscard]] const std::vector<ColumnUse>& uses(Index launch) const {
    return samples_[launch].uses();
  }

 private:
  void add(Index collection, const Placement& placement, std::vector<PartCounts>& sums);

  const Trace& trace_;
  std::vector<Sample> samples_;
  std::map<std::vector<Index>, std::vector<PartCounts>> known_;
};

}  // namespace layoutbench::detail
