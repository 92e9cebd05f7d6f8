#pragma once

#include <map>
#include <string_view>

#include "bench/backend/backend.hpp"
#include "bench/model/errors.hpp"
#include "bench/model/plan.hpp"

namespace layoutbench::detail {

struct Options {
  Plan plan{};
  /// Whether any flag of the plan was given.
  bool plan_given = false;
  BackendRequest backend;
  /// The limit for one run of a user's code; 0 for none.
  Index time_limit_seconds = 60;
  std::string out;
  std::string format = "console";
  std::map<std::string, std::string> context;
  bool list = false;
  bool resume = false;
  bool trace = false;
  /// The file of a search's request.
  std::string rank;
};

/// Nothing if the call was `--help` or `--version`, which it has answered.
std::optional<Options> parse_options(int argc, const char* const* argv);

/// `1000,64k,2^26,2^31+1`, sorted and without repeats.
std::vector<Index> parse_sizes(std::string_view text);

/// `0.1`, `0.1s` or `100x`, as Google Benchmark takes it.
MinTime parse_min_time(std::string_view text);

}  // namespace layoutbench::detail
