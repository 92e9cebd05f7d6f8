#include "bench/check/any_order.hpp"

#include <cmath>
#include <limits>
#include <list>
#include <mutex>
#include <set>

#include "bench/backend/digest.hpp"
#include "bench/backend/parallel.hpp"
#include "bench/data/values.hpp"

namespace layoutbench::detail {
namespace {

constexpr Index elements_for_a_thread = Index{1} << 18U;
constexpr Index buckets = Index{1} << 16U;
constexpr Index most_sampled_elements = 4096;
constexpr Index most_partners_tried = 64;

std::uint64_t hash_lane(const Lane& lane, const std::byte* element, std::uint64_t before = 0) {
  const std::byte* const value = element + lane.offset_bytes;
  return lane.bytes % 4 == 0 ? hash_value<std::uint32_t>(value, lane.bytes, before)
                             : hash_value<std::uint8_t>(value, lane.bytes, before);
}

std::uint64_t hash_element(std::span<const Rule> rules, const std::byte* element,
                           bool exact_lanes_only) {
  std::uint64_t hash = 0;
  for (const Rule& rule : rules) {
    hash = exact_lanes_only && rule.tolerance ? hash : hash_lane(rule.lane, element, hash);
  }
  return hash;
}

/// An element, by what it is sorted on.
struct Sorted {
  std::uint64_t hash;
  double value;
  Index index;

  bool operator<(const Sorted& other) const {
    return std::pair{hash, value} < std::pair{other.hash, other.value};
  }
};

/// The sum of the hashes that fall into each bucket.
std::vector<std::uint64_t> bucket_sums(const Elements& elements, Index count,
                                       std::span<const Rule> rules) {
  std::vector<std::uint64_t> sums(buckets);
  std::mutex mutex;
  for_slices(count, elements_for_a_thread, [&](Index first, Index size) {
    std::vector<std::uint64_t> part(buckets);
    for (Index i = first; i < first + size; ++i) {
      const std::uint64_t hash = hash_element(rules, elements[i], false);
      part[hash % buckets] += hash;
    }
    const std::lock_guard lock(mutex);
    add_digest(sums, part);
  });
  return sums;
}

/// The elements of the buckets whose sums differ.
std::vector<Sorted> by_hash(const Elements& elements, Index count, std::span<const Rule> rules,
                            const std::vector<bool>& differing) {
  std::vector<std::vector<Sorted>> parts(divide_up(count, elements_for_a_thread));
  for_slices(count, elements_for_a_thread, [&](Index first, Index size) {
    for (Index i = first; i < first + size; ++i) {
      if (const std::uint64_t hash = hash_element(rules, elements[i], false);
          differing[hash % buckets]) {
        parts[first / elements_for_a_thread].push_back({hash, 0, i});
      }
    }
  });
  std::vector<Sorted> all;
  for (std::vector<Sorted>& part : parts) {
    all.insert(all.end(), part.begin(), part.end());
    part = {};
  }
  sort_in_parallel(all);
  return all;
}

/// The elements of each side for which the other has none with the very same bits.
struct Leftovers {
  std::vector<Sorted> spare;
  std::vector<Sorted> missing;
};

Leftovers without_exact_matches(const Elements& got, const Elements& expected, Index count,
                                std::span<const Rule> rules) {
  const std::vector<std::uint64_t> have = bucket_sums(got, count, rules);
  const std::vector<std::uint64_t> want = bucket_sums(expected, count, rules);
  Leftovers left;
  if (have != want) {
    std::vector<bool> differing(buckets);
    std::transform(have.begin(), have.end(), want.begin(), differing.begin(), std::not_equal_to{});
    const std::vector<Sorted> a = by_hash(got, count, rules, differing);
    const std::vector<Sorted> b = by_hash(expected, count, rules, differing);
    std::set_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(left.spare));
    std::set_difference(b.begin(), b.end(), a.begin(), a.end(), std::back_inserter(left.missing));
  }
  return left;
}

/// The lane with a tolerance that best tells these elements apart; null if there is none.
const Rule* leading_rule(const Elements& elements, std::span<const Sorted> some,
                         std::span<const Rule> rules) {
  const Rule* lead = nullptr;
  Index most = 0;
  for (const Rule& rule : rules) {
    std::set<std::uint64_t> values;
    for (Index k = 0; rule.tolerance && k < std::min<Index>(some.size(), most_sampled_elements);
         ++k) {
      // Values that differ only by rounding count as one.
      values.insert(lane_bits(rule.lane, elements[some[k].index]) >> (2 * rule.lane.bytes));
    }
    if (values.size() > most) {
      most = values.size();
      lead = &rule;
    }
  }
  return lead;
}

/// Sorts so that the elements that might match one lie side by side.
void sort_for_matching(std::vector<Sorted>& some, const Elements& elements,
                       std::span<const Rule> rules, const Rule* lead) {
  for_slices(some.size(), elements_for_a_thread, [&](Index first, Index size) {
    for (Sorted& each : std::span(some).subspan(first, size)) {
      each.hash = hash_element(rules, elements[each.index], true);
      const double value = lead == nullptr ? 0 : read_lane(lead->lane, elements[each.index]);
      each.value = std::isfinite(value) ? value : 0;
    }
  });
  sort_in_parallel(some);
}

double relative_gap(double a, double b) {
  return a == b ? 0 : std::fmin(std::abs(a - b) / (std::abs(a) + std::abs(b)), 1);
}

/// The sum of the relative differences; infinite if the elements do not pass for each other.
double gap_between(std::span<const Rule> rules, const std::byte* got, const std::byte* expected) {
  double gap = 0;
  for (const Rule& rule : rules) {
    if (!rule.passes(got, expected)) {
      return std::numeric_limits<double>::infinity();
    }
    if (!same_bits(rule.lane, got, expected)) {
      gap += relative_gap(read_lane(rule.lane, got), read_lane(rule.lane, expected));
    }
  }
  return gap;
}

/// Hands out the spare elements to expected ones that ask in rising order.
class Partners {
 public:
  Partners(const std::vector<Sorted>& spare, const Elements& got, std::span<const Rule> rules,
           const Rule* lead)
      : unused_(spare.begin(), spare.end()),
        above_(unused_.begin()),
        got_(got),
        rules_(rules),
        window_(lead == nullptr ? Tolerance{} : lead->tolerance.value_or(Tolerance{})),
        one_inexact_lane_(
            std::ranges::count_if(rules, [](auto& r) { return r.tolerance.has_value(); }) <= 1) {}

  std::optional<Index> take(const Sorted& wanted, const std::byte* expected) {
    const double reach = window_.absolute + window_.relative * std::abs(wanted.value);
    // Along one lane the lowest is the best, or the last ones would find all near them taken.
    const Sorted from{wanted.hash, one_inexact_lane_ ? wanted.value - reach : wanted.value, 0};
    while (above_ != unused_.end() && *above_ < from) {
      ++above_;
    }
    auto best = unused_.end();
    double best_gap = std::numeric_limits<double>::infinity();
    // The first that passes might be the only partner of another, so a few more are tried.
    const Index tries = one_inexact_lane_ ? 1 : most_partners_tried;
    Index passed = 0;
    const auto goes_on = [&](Spare each) {
      if (each->hash != wanted.hash || std::abs(each->value - wanted.value) > reach ||
          passed == tries || relative_gap(each->value, wanted.value) >= best_gap) {
        return false;
      }
      const double gap = gap_between(rules_, got_[each->index], expected);
      passed += std::isinf(gap) ? 0 : 1;
      best = gap < best_gap ? each : best;
      best_gap = std::min(gap, best_gap);
      return true;
    };
    bool upwards = true;
    bool downwards = !one_inexact_lane_;
    for (auto up = above_, down = above_; upwards || downwards;) {
      upwards = upwards && up != unused_.end() && goes_on(up);
      downwards = downwards && down != unused_.begin() && goes_on(std::prev(down));
      std::advance(up, upwards ? 1 : 0);
      std::advance(down, downwards ? -1 : 0);
    }
    if (best == unused_.end()) {
      return std::nullopt;
    }
    const Index index = best->index;
    above_ = best == above_ ? std::next(above_) : above_;
    unused_.erase(best);
    return index;
  }

 private:
  using Spare = std::list<Sorted>::iterator;

  std::list<Sorted> unused_;
  Spare above_;
  const Elements& got_;
  std::span<const Rule> rules_;
  Tolerance window_;
  bool one_inexact_lane_;
};

/// Whether a lane, taken on its own and in any order, has other values in the two.
bool has_other_values(const Rule& rule, Leftovers& left, const Elements& got,
                      const Elements& expected) {
  const Rule* const lead = rule.tolerance ? &rule : nullptr;
  sort_for_matching(left.spare, got, {&rule, 1}, lead);
  sort_for_matching(left.missing, expected, {&rule, 1}, lead);
  return !std::ranges::equal(left.spare, left.missing, [&](const Sorted& a, const Sorted& b) {
    return rule.passes(got[a.index], expected[b.index]);
  });
}

}  // namespace

Pairing pair_in_any_order(const Elements& got, const Elements& expected, Index count,
                          std::span<const Rule> rules, Index most_alone) {
  Leftovers left = without_exact_matches(got, expected, count, rules);
  const Rule* const lead = leading_rule(expected, left.missing, rules);
  sort_for_matching(left.spare, got, rules, lead);
  sort_for_matching(left.missing, expected, rules, lead);

  Pairing pairing;
  Partners partners(left.spare, got, rules, lead);
  for (Index m = 0; m < left.missing.size() && pairing.alone.count <= most_alone; ++m) {
    const Sorted& wanted = left.missing[m];
    if (const std::optional<Index> partner = partners.take(wanted, expected[wanted.index])) {
      pairing.pairs.push_back({wanted.index, *partner});
    } else {
      pairing.alone.add(wanted.index);
    }
  }
  for (Index r = 0; r < rules.size() && pairing.alone.count > 0; ++r) {
    if (has_other_values(rules[r], left, got, expected)) {
      pairing.blamed.push_back(r);
    }
  }
  return pairing;
}

}  // namespace layoutbench::detail
