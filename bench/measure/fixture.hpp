#pragma once

#include "bench/measure/cell.hpp"

namespace layoutbench::detail {

/// A cell between its check and its last round.
struct Entry {
  Row row;
  std::string name;
  std::unique_ptr<Trial> trial{};
  Index samples_per_round = 1;

  /// Runs a step of the trial. An error ends the cell, with no time whatever it had before.
  void attempt(Backend& backend, const Work& step);
};

/// Registers a fixture for each entry, in this order, has Google Benchmark run them, and adds what
/// it reports to their rows. `in_range` says that the caller has opened the NVTX range of the cell.
void run_round(const std::vector<Entry*>& entries, Backend& backend, bool in_range);

}  // namespace layoutbench::detail
