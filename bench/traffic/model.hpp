#pragma once

#include "bench/traffic/counts.hpp"
#include "bench/traffic/placement.hpp"

namespace layoutbench::detail {

/// What a subject's launches would move in any layout. `DeclaredTraffic` works that out from the
/// declared fields, and `Replay` from a trace of the accesses.
class TrafficModel {
 public:
  TrafficModel() = default;
  TrafficModel(const TrafficModel&) = delete;
  TrafficModel& operator=(const TrafficModel&) = delete;
  virtual ~TrafficModel() = default;

  /// The counts of each launch. `placements` are those of the first collections; the others lie as
  /// plain arrays. A count that the model cannot know is 0.
  [[nodiscard]] virtual std::vector<Counts> counts(std::span<const Placement> placements) = 0;

  /// The counts of all launches together.
  [[nodiscard]] Counts total(std::span<const Placement> placements) {
    Counts sum;
    for (const Counts& launch : counts(placements)) {
      sum.add(launch);
    }
    return sum;
  }
};

}  // namespace layoutbench::detail
