#include "bench/check/any_order.hpp"

#include <cmath>
#include <limits>
#include <set>

#include "bench/backend/digest.hpp"
#include "bench/backend/parallel.hpp"
#include "bench/data/values.hpp"

namespace layoutbench::detail {
namespace {

constexpr Index slice = 4096;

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

std::vector<Sorted> by_hash(const Elements& elements, Index count, std::span<const Rule> rules) {
  std::vector<Sorted> all(count);
  for_slices(count, slice, [&](Index first, Index size) {
    for (Index i = first; i < first + size; ++i) {
      all[i] = {hash_element(rules, elements[i], false), 0, i};
    }
  });
  std::sort(all.begin(), all.end());
  return all;
}

/// The lane with a tolerance that best tells these elements apart; null if there is none.
const Rule* leading_rule(const Elements& elements, std::span<const Sorted> some,
                         std::span<const Rule> rules) {
  const Rule* lead = nullptr;
  Index most = 0;
  for (const Rule& rule : rules) {
    std::set<std::uint64_t> values;
    for (Index k = 0; rule.tolerance && k < std::min(some.size(), slice); ++k) {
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
  for (Sorted& each : some) {
    each.hash = hash_element(rules, elements[each.index], true);
    const double value = lead == nullptr ? 0 : read_lane(lead->lane, elements[each.index]);
    each.value = std::isfinite(value) ? value : 0;
  }
  std::sort(some.begin(), some.end());
}

/// The sum of the relative differences; infinite if the elements do not pass for each other.
double gap_between(std::span<const Rule> rules, const std::byte* got, const std::byte* expected) {
  double gap = 0;
  for (const Rule& rule : rules) {
    if (!rule.passes(got, expected)) {
      return std::numeric_limits<double>::infinity();
    }
    if (!same_bits(rule.lane, got, expected)) {
      const double a = read_lane(rule.lane, got);
      const double b = read_lane(rule.lane, expected);
      gap += std::fmin(std::abs(a - b) / (std::abs(a) + std::abs(b)), 1);
    }
  }
  return gap;
}

/// The first rule whose lane has other values in the two, taken on its own and in any order.
const Rule& rule_to_blame(const Elements& got, const Elements& expected, Index count,
                          std::span<const Rule> rules) {
  for (const Rule& rule : rules) {
    const auto by_value = [&](const Elements& elements) {
      std::vector<Sorted> all(count);
      for (Index i = 0; i < count; ++i) {
        all[i].index = i;
      }
      sort_for_matching(all, elements, {&rule, 1}, rule.tolerance ? &rule : nullptr);
      return all;
    };
    const auto passes = [&](const Sorted& a, const Sorted& b) {
      return rule.passes(got[a.index], expected[b.index]);
    };
    if (!std::ranges::equal(by_value(got), by_value(expected), passes)) {
      return rule;
    }
  }
  return rules[0];
}

}  // namespace

std::optional<Mismatch> match_any_order(Backend& backend, const Mapping& got,
                                        const Mapping& expected, std::span<const Rule> rules) {
  const Index count = expected.count;
  Elements have(got.record, count);
  Elements want(expected.record, count);
  have.read(backend, got, 0, count);
  want.read(backend, expected, 0, count);

  // Most elements have a twin with the very same bits.
  std::vector<Sorted> spare;
  std::vector<Sorted> missing;
  {
    const std::vector<Sorted> a = by_hash(have, count, rules);
    const std::vector<Sorted> b = by_hash(want, count, rules);
    std::set_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(spare));
    std::set_difference(b.begin(), b.end(), a.begin(), a.end(), std::back_inserter(missing));
  }
  const Rule* const lead = leading_rule(want, missing, rules);
  sort_for_matching(spare, have, rules, lead);
  sort_for_matching(missing, want, rules, lead);

  // Those before `unused` have been paired. Taking one moves the others on, and keeps their order.
  auto unused = spare.begin();
  for (const Sorted& wanted : missing) {
    const Tolerance none;
    const Tolerance& tolerance = lead == nullptr ? none : lead->tolerance.value_or(none);
    const Sorted limit{
        wanted.hash,
        wanted.value + tolerance.absolute + tolerance.relative * std::abs(wanted.value), 0};
    const auto end = std::upper_bound(unused, spare.end(), limit);
    // The first that passes might be the only partner of a later one, so the nearest is taken.
    const auto gap = [&](const Sorted& each) {
      return gap_between(rules, have[each.index], want[wanted.index]);
    };
    const auto found = std::ranges::min_element(unused, end, {}, gap);
    if (found == end || std::isinf(gap(*found))) {
      const Rule& rule = rule_to_blame(have, want, count, rules);
      return Mismatch{rule.column, wanted.index, format_lanes({&rule.lane, 1}, want[wanted.index])};
    }
    std::rotate(unused, found, found + 1);
    ++unused;
  }
  return std::nullopt;
}

}  // namespace layoutbench::detail
