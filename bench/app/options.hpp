#pragma once

#include <map>
#include <string_view>

#include "bench/backend/backend.hpp"

namespace layoutbench::detail {

/// A mistake in how the program was called: exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// What to measure. A resumed run must agree with its file in all of this.
struct Plan {
  /// `quick`, `full`, or empty for a filter alone.
  std::string preset = "quick";
  std::string filter;
  std::vector<Index> sizes;
  Index seed = 1;
  /// 0 leaves it to the driver.
  Index rounds = 0;
  std::string min_time;
  bool profile = false;
  Index shard_index = 1;
  Index shard_count = 1;

  [[nodiscard]] Index round_count() const { return profile ? 1 : rounds > 0 ? rounds : 10; }
};

struct Options {
  Plan plan;
  /// Whether any flag of the plan was given.
  bool plan_given = false;
  BackendRequest backend;
  std::string out;
  std::string format = "console";
  std::map<std::string, std::string> context;
  bool list = false;
  bool resume = false;
};

/// Nothing if the call was `--help` or `--version`, which it has answered.
std::optional<Options> parse_options(int argc, const char* const* argv);

/// `1000,64k,2^26,2^31+1`, sorted and without repeats.
std::vector<Index> parse_sizes(std::string_view text);

/// How long a cell is sampled in each round: a time, or a number of samples.
struct MinTime {
  double seconds = 0;
  Index samples = 0;
};

/// `0.1`, `0.1s` or `100x`, as Google Benchmark takes it.
MinTime parse_min_time(std::string_view text);

}  // namespace layoutbench::detail
