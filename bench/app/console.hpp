#pragma once

#include <chrono>

#include "bench/app/result_file.hpp"

namespace layoutbench::detail {

/// Rows go to the standard output; failures, notes and progress to the standard error.
class Console {
 public:
  Console(std::string format, const std::vector<Group>& groups, double least_sample_seconds);

  static void announce(const DeviceInfo& device);
  /// Says how far the run is and how long it will take, unless it has just done so.
  void progress(std::size_t group, double share);
  void print(const Row& row);
  void finish(const ResultFile& file);

 private:
  using Clock = std::chrono::steady_clock;

  void clear_progress();

  std::string format_;
  /// The effort of the groups before each one; the last entry is the whole.
  std::vector<double> effort_before_{0};
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_progress_ = start_;
  std::string last_failure_;
  bool terminal_;
  bool progress_shown_ = false;
};

}  // namespace layoutbench::detail
