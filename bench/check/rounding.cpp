#include "bench/check/rounding.hpp"

#include <cmath>
#include <limits>

#include "bench/data/values.hpp"

namespace layoutbench::detail {

Deviation Deviation::of(const Lane& lane, const std::byte* before, const std::byte* expected,
                        const std::byte* got) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (!holds_float(lane, expected) || !holds_float(lane, got)) {
    return {infinity, 0, 0};
  }
  const double wanted = read_lane(lane, expected);
  const double found = read_lane(lane, got);
  if (found == wanted || (std::isnan(found) && std::isnan(wanted))) {
    return {0, 0, 0};
  }
  const double error = std::abs(found - wanted);
  if (!std::isfinite(error)) {
    return {infinity, 0, 0};
  }
  const double change = std::abs(wanted - read_lane(lane, before));
  return {error, std::abs(wanted), std::isnan(change) ? infinity : change};
}

void Rounding::note(const Deviation& deviation, double share) {
  if (deviation.error > 0 && deviation.error <= share * deviation.size &&
      deviation.is_small_beside_change()) {
    add({1, deviation.error, deviation.size});
  }
}

void Rounding::add(const Rounding& other) {
  count += other.count;
  largest_error = std::max(largest_error, other.largest_error);
  largest_size = std::max(largest_size, other.largest_size);
}

}  // namespace layoutbench::detail
