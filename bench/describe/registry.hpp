#pragma once

#include <layoutbench/bench/model/workload_info.hpp>

namespace layoutbench::detail {

/// A workload with a value for each of its axes.
struct Variant {
  const WorkloadInfo* info;
  Choices choices{};
  /// The first of its name: the one that gets the size sweeps, the transfers and the conversions.
  bool primary = true;

  /// `count` records; for a grid, the whole rows nearest to that.
  [[nodiscard]] Shape shape(Index count) const;
};

/// Every variant of the program's workloads, in the order in which they were added.
const std::vector<Variant>& all_variants();

const LayoutInfo& find_layout(const WorkloadInfo& info, std::string_view name);

}  // namespace layoutbench::detail
