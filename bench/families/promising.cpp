#include "bench/families/promising.hpp"

#include <limits>
#include <tuple>

namespace layoutbench::detail {
namespace {

/// A ranking shows gaps of 3%, and an estimate is good to about 1%.
constexpr double least_lead = 1.02;
/// How far behind the best route one may lie and still overtake it in another layout. On an H100
/// the routes that read a table through L1 lie within this of each other.
constexpr double most_lag = 1.15;

/// Whether an estimate is faster by more than its own error.
bool leads(const Estimate& estimate, double other_seconds) {
  return least_lead * estimate.seconds < other_seconds &&
         estimate.seconds + estimate.resolution_seconds < other_seconds;
}

/// The least time among the estimates whose layout and route are wanted; infinite for none.
template <class Wanted>
double fastest(std::span<const Estimate> estimates, Wanted wanted) {
  double seconds = std::numeric_limits<double>::infinity();
  for (const Estimate& estimate : estimates) {
    if (wanted(estimate.key.value("layout"), estimate.key.value("route"))) {
      seconds = std::min(seconds, estimate.seconds);
    }
  }
  return seconds;
}

bool route_contends(const Estimate& estimate, std::span<const Estimate> estimates) {
  const std::string_view own = estimate.key.value("layout");
  const auto on_main_route = [&](auto layout, auto route) {
    return layout == own && route == main_route;
  };
  const auto on_any_route = [&](auto layout, auto /*route*/) { return layout == own; };
  return leads(estimate, fastest(estimates, on_main_route)) &&
         estimate.seconds <= most_lag * fastest(estimates, on_any_route);
}

Index differences(const Variant& variant, const Assignment& layouts, std::string_view route) {
  Index count = variant.route == route ? 0 : 1;
  for (Index r = 0; r < layouts.size(); ++r) {
    count += variant.layouts[r] == layouts[r] ? 0 : 1;
  }
  return count;
}

/// Of the candidates that tie with the fastest, the one that changes least; null if there is none.
const Variant* best_candidate(std::span<const Estimate> estimates, bool on_main_route) {
  std::vector<const Estimate*> known;
  for (const Estimate& each : estimates) {
    if (each.candidate != nullptr && (!on_main_route || each.candidate->on_main_route())) {
      known.push_back(&each);
    }
  }
  if (known.empty()) {
    return nullptr;
  }
  const Estimate& first = *std::ranges::min(known, {}, &Estimate::seconds);
  const Assignment all_aos(first.candidate->layouts.size());
  const auto order = [&](const Estimate* each) {
    return std::tuple{leads(first, each->seconds),
                      differences(*each->candidate, all_aos, main_route), each->seconds};
  };
  return std::ranges::min(known, {}, order)->candidate;
}

}  // namespace

bool is_main_layout(std::string_view layout) { return layout == "aos" || layout == "soa"; }

bool might_win(const Cell& cell, std::span<const Estimate> estimates) {
  if (estimates.empty()) {
    return false;
  }
  const Estimate& best = *std::ranges::min_element(estimates, {}, &Estimate::seconds);
  const auto in_main_layout = [](auto layout, auto /*route*/) { return is_main_layout(layout); };
  if (best.key.value("layout") == cell.key.value("layout") &&
      leads(best, fastest(estimates, in_main_layout))) {
    return true;
  }
  return std::ranges::any_of(estimates, [&](const Estimate& estimate) {
    return estimate.key.value("route") == cell.key.value("route") &&
           route_contends(estimate, estimates);
  });
}

bool is_next_to_best(const Cell& cell, std::span<const Estimate> estimates) {
  // Not every layout is compiled for the other routes, so the main route has a descent of its own.
  return std::ranges::any_of(std::array{false, true}, [&](bool on_main_route) {
    const Variant* const best = best_candidate(estimates, on_main_route);
    return best != nullptr && differences(*cell.candidate, best->layouts, best->route) == 1;
  });
}

}  // namespace layoutbench::detail
