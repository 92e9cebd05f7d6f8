#pragma once

#include <chrono>

#include "bench/app/result_file.hpp"
#include "bench/measure/cell.hpp"

namespace layoutbench::detail {

/// Rows go to the standard output; failures, notes and progress to the standard error.
class Console {
 public:
  explicit Console(std::string format);

  static void announce(const DeviceInfo& device);
  /// Takes the failures in the file as reported already, by the process that crashed.
  void recall(const ResultFile& file);

  /// The groups that `progress` counts.
  void expect(const std::vector<Group>& groups, const Plan& plan);
  /// Says how far the run is and how long it will take, unless it has just done so.
  void progress(std::size_t group, double share);
  /// The rows of one group.
  void print(const std::vector<Row>& rows);
  void finish(const ResultFile& file);

 private:
  using Clock = std::chrono::steady_clock;

  /// Whether this is the first of a workload's rows with such a message.
  bool is_first_report(const Row& row);
  void clear_progress();

  std::string format_;
  /// The effort of the groups before each one; the last entry is the whole.
  std::vector<double> effort_before_{0};
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_progress_ = start_;
  std::set<std::pair<std::string, std::string>> reported_;
  bool terminal_;
  bool progress_shown_ = false;
  /// After a crash, `start_` is not the start of the run.
  bool restarted_ = false;
};

}  // namespace layoutbench::detail
