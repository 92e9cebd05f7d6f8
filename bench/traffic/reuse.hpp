#pragma once

// How many loads L1 can serve, by Denning's model of the working set. It needs only the ages of
// sectors, which add up over the parts of memory. So each part can be replayed alone.

#include <layoutbench/layouts/detail/basics.hpp>
#include <vector>

namespace layoutbench::detail {

/// The sectors that are loaded, by the turns that have passed since their block last loaded them.
/// In a turn, each warp of a block takes one `Bundle`.
class Reuse {
 public:
  /// An age at which L1 has lost a sector, or has never had it.
  static constexpr Index gone = 128;

  /// One sector of the sample, which stands for `weight` of the launch.
  void add(Index age, double weight);
  void add(const Reuse& more);

  /// The launch's sectors that come from L2. `room` is a warp's share of L1 in sectors, times the
  /// bundles of the sample.
  [[nodiscard]] double misses(double room) const;

 private:
  struct Sectors {
    double sampled = 0;
    double launched = 0;
  };

  Sectors all_;
  /// The sectors that L1 may still hold, by their age.
  std::vector<Sectors> kept_;
};

}  // namespace layoutbench::detail
