#pragma once

#include <layoutbench/layouts/detail/basics.hpp>
#include <string>
#include <vector>

namespace layoutbench::detail {

/// Which presets hold a cell. Every cell can be reached by a filter.
enum class Reach { filter, full, quick };

constexpr Reach reach_if(bool wanted, Reach reach, Reach otherwise = Reach::filter) {
  return wanted ? reach : otherwise;
}

/// A selection of cells, their sizes, and the time to spend on them.
struct PresetInfo {
  /// Empty for a filter alone.
  const char* name;
  /// The preset holds the cells of at least this reach.
  Reach reach;
  /// The bytes of a data set at the large size, and of one that crosses the bus.
  Index gpu_large_bytes;
  Index host_large_bytes;
  Index transfer_bytes;
  /// Whether size sweeps go on past the large size.
  bool long_sweeps;
  /// The measured time that a cell aims for in each round.
  double round_seconds;
  /// A short cell stops before that, once it has this many samples.
  Index most_samples;
  /// A group with unsteady times gets more rounds until it has taken this long.
  double extra_rounds_seconds;
};

/// How long a cell is sampled in each round: a time, or a number of samples.
struct MinTime {
  /// The flag's value as it was typed; if it is empty, the preset decides.
  std::string text{};
  double seconds = 0;
  Index samples = 0;
};

/// What to measure. A resumed run must agree with its file in all of this.
struct Plan {
  PresetInfo preset;
  std::string filter{};
  std::vector<Index> sizes{};
  Index seed = 1;
  /// With 0, the schedule decides the number of rounds.
  Index rounds = 0;
  MinTime min_time{};
  /// Each cell runs once, for a profiler to watch. Nothing is compared, so nothing is calibrated.
  bool profile = false;
  Index shard_index = 1;
  Index shard_count = 1;
  /// The GPU memory that the preset's sizes must suit, or 0 for no limit. The start of a run sets
  /// it, and a resumed run takes it from the file, so that the names stay the same.
  Index usable_bytes = 0;
};

}  // namespace layoutbench::detail
