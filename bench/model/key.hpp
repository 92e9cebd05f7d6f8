#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace layoutbench::detail {

/// The identity of a cell or of a group. Every name is made from one, and none is parsed.
struct Key {
  using Parts = std::vector<std::pair<std::string, std::string>>;

  std::string family;
  std::string workload{};
  Parts parts{};

  [[nodiscard]] Key with(const Parts& more) const;
  /// Empty if there is no such part.
  [[nodiscard]] std::string_view value(std::string_view part) const;

  /// Whether it times a workload's kernel or a program's step, and not a copy.
  [[nodiscard]] bool runs_users_code() const { return family == "kernel" || family == "program"; }

  /// `family/workload/part:value/...`. A part with no value stands alone.
  [[nodiscard]] std::string name() const;
  /// The name as Google Benchmark reports it.
  [[nodiscard]] std::string benchmark_name() const { return name() + "/manual_time"; }

  bool operator==(const Key&) const = default;
};

}  // namespace layoutbench::detail
