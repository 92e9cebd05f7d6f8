#include "bench/check/variation.hpp"

#include <algorithm>

namespace layoutbench::detail {
namespace {

/// If one run of the reference differs in `fresh` new elements, a variant may in so many. The runs
/// are few, so a later one may have several times as many.
constexpr Index max_misses_elsewhere(Index fresh) { return 4 * fresh + 16; }

}  // namespace

void Misses::add(Index element) {
  if (++count <= most_kept) {
    kept.push_back(element);
  }
}

void Misses::add(const Misses& later) {
  const Index taken = std::min(most_kept - kept.size(), later.kept.size());
  kept.insert(kept.end(), later.kept.begin(), later.kept.begin() + taken);
  count += later.count;
}

Index Variation::most_singled_out(Index length) { return std::min<Index>(4096, length / 8); }

void Variation::learn(const Misses& misses, Index length) {
  if (misses.count > most_singled_out(length)) {
    leave_out();
    return;
  }
  const Index known = elements_.size();
  elements_.insert(misses.kept.begin(), misses.kept.end());
  if (const Index fresh = elements_.size() - known; ++runs_ > 1 && fresh > 0) {
    most_elsewhere_ = std::max(most_elsewhere_, max_misses_elsewhere(fresh));
  }
}

std::optional<Index> Variation::unexcused(const Misses& misses) const {
  const auto is_fresh = [&](Index element) { return !elements_.contains(element); };
  const Index fresh =
      std::ranges::count_if(misses.kept, is_fresh) + misses.count - misses.kept.size();
  if (whole_ || fresh <= most_elsewhere_) {
    return std::nullopt;
  }
  const auto first = std::ranges::find_if(misses.kept, is_fresh);
  return first != misses.kept.end() ? *first : misses.kept[0];
}

}  // namespace layoutbench::detail
