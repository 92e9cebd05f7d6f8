#include "bench/families/cross.hpp"

#include <fmt/format.h>

#include <limits>

namespace layoutbench::detail {
namespace {

/// A ranking shows gaps of 3%, and a pilot's time is good to about 1%.
constexpr double least_lead = 1.02;
/// How far behind the best route one may lie and still overtake it in another layout. On an H100
/// the routes that read a table through L1 lie within this of each other.
constexpr double most_lag = 1.15;

/// The least time among the pilots whose layout and route are wanted; infinite for none.
template <class Wanted>
double fastest(std::span<const Pilot> pilots, Wanted wanted) {
  double seconds = std::numeric_limits<double>::infinity();
  for (const Pilot& pilot : pilots) {
    if (wanted(pilot.key.value("layout"), pilot.key.value("route"))) {
      seconds = std::min(seconds, pilot.seconds);
    }
  }
  return seconds;
}

bool route_contends(const Pilot& pilot, std::span<const Pilot> pilots) {
  const std::string_view own = pilot.key.value("layout");
  const auto on_main_route = [&](auto layout, auto route) {
    return layout == own && route == main_route;
  };
  const auto on_any_route = [&](auto layout, auto /*route*/) { return layout == own; };
  return leads(pilot, fastest(pilots, on_main_route)) &&
         pilot.seconds <= most_lag * fastest(pilots, on_any_route);
}

}  // namespace

std::vector<const KernelInfo*> kernels_for(const LayoutInfo& layout, const DeviceInfo& device,
                                           std::string_view path) {
  std::vector<const KernelInfo*> kernels;
  for (const KernelInfo& kernel : layout.kernels) {
    if (device.kind.runs(kernel) && (path.empty() || path == kernel.path)) {
      kernels.push_back(&kernel);
    }
  }
  return kernels;
}

std::string obstacle_of(const LayoutInfo& layout, const KernelInfo& kernel) {
  const char* const obstacle = kernel.code.obstacle;
  return obstacle == nullptr ? "" : fmt::format(fmt::runtime(obstacle), layout.frame.bytes);
}

std::string size_obstacle(const WorkloadInfo& info, Index count) {
  if (count > info.max_records) {
    return fmt::format("the workload takes at most {} records", info.max_records);
  }
  return info.pairwise && count == 1 ? "one record makes no pair" : "";
}

bool is_main_layout(std::string_view layout) { return layout == "aos" || layout == "soa"; }

bool is_main_route(const KernelInfo& kernel) {
  return std::string_view(kernel.route.name) == main_route;
}

bool leads(const Pilot& pilot, double other_seconds) {
  return least_lead * pilot.seconds < other_seconds &&
         pilot.seconds + pilot.resolution_seconds < other_seconds;
}

bool might_win(const Key& cell, std::span<const Pilot> pilots) {
  if (pilots.empty()) {
    return false;
  }
  const Pilot& best = *std::ranges::min_element(pilots, {}, &Pilot::seconds);
  const auto in_main_layout = [](auto layout, auto /*route*/) { return is_main_layout(layout); };
  if (best.key.value("layout") == cell.value("layout") &&
      leads(best, fastest(pilots, in_main_layout))) {
    return true;
  }
  return std::ranges::any_of(pilots, [&](const Pilot& pilot) {
    return pilot.key.value("route") == cell.value("route") && route_contends(pilot, pilots);
  });
}

}  // namespace layoutbench::detail
