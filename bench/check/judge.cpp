#include "bench/check/judge.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "bench/backend/parallel.hpp"
#include "bench/backend/recovery.hpp"
#include "bench/check/near_misses.hpp"
#include "bench/check/restarts.hpp"
#include "bench/check/tally.hpp"
#include "bench/data/values.hpp"

namespace layoutbench::detail {
namespace {

/// The records that share one set of rules, and one thread.
constexpr Index slice_records = 4096;

Batch run_on_inputs(Reference& reference, const Batch& before, Index first) {
  const Suspect suspect = Suspect::shared_step("on a plain array, the workload");
  return reference.run(before, {.first = first});
}

}  // namespace

Judge::Judge(Reference& reference, Index first, Index count)
    : reference_(reference),
      first_(first),
      before_(Batch::of_inputs(reference.problem(), first, count)),
      expected_(run_on_inputs(reference, before_, first)) {}

std::optional<std::string> Judge::find_fault(const Batch& got) const {
  std::vector<Doubts> slices(divide_up(expected_.count(), slice_records));
  for_slices(expected_.count(), slice_records, [&](Index first, Index count) {
    slices[first / slice_records] = find_doubts(got, first, count);
  });
  std::vector<Index> positions;
  for (const Doubts& slice : slices) {
    positions.insert(positions.end(), slice.positions.begin(), slice.positions.end());
  }
  // Rounding flips a value one way as often as the other, so it leaves many records right.
  if (positions.size() > 16 + expected_.count() * 3 / 4) {
    const std::vector<Rule>& rules = slices[positions[0] / slice_records].rules;
    const auto holds = [&](const Rule& rule) { return passes(rule, got, positions[0]); };
    return describe(*std::ranges::find_if_not(rules, holds), got, positions[0]);
  }
  // A wrong kernel shows in its first few doubts; only a right one needs them all settled.
  for (Index done = 0, size = 4; done < positions.size(); done += size) {
    size = std::min({4 * size, slice_records, positions.size() - done});
    if (auto fault = settle(got, slices, std::span(positions).subspan(done, size))) {
      return fault;
    }
  }
  return reference_.problem().info().tolerance ? std::nullopt : find_hidden_fault(got, slices);
}

std::optional<std::string> Judge::find_hidden_fault(const Batch& got,
                                                    std::span<const Doubts> slices) const {
  const auto differing = std::ranges::find_if(slices, [](auto& s) { return !s.rules.empty(); });
  for (Index r = 0; differing != slices.end() && r < differing->rules.size(); ++r) {
    const Rule& rule = differing->rules[r];
    if (!rule.stored || float_bytes(rule.lane.kind) == 0) {
      continue;
    }
    // Any size of error: the tolerance has judged that, and near misses what breaks it.
    Tally tally(rule.lane, {rounding_share(rule.lane.kind), std::numeric_limits<double>::max()});
    Tally::add({&tally, 1}, expected_.count(), [&](Index i) -> Outcome {
      const std::vector<Rule>& rules = slices[i / slice_records].rules;
      const Batch& judged = !rules.empty() && passes(rules[r], got, i) ? got : expected_;
      return {i, before_.element(rule.output, i), expected_.element(rule.output, i),
              judged.element(rule.output, i)};
    });
    if (const Misses misses = tally.misses(); misses.count > 0) {
      return describe(rule, got, misses.kept[0]);
    }
  }
  return std::nullopt;
}

Judge::Doubts Judge::find_doubts(const Batch& got, Index first, Index count) const {
  bool same = true;
  for (Index o = 0; o < got.outputs().size(); ++o) {
    same = same && std::equal(got.element(o, first), got.element(o, first + count),
                              expected_.element(o, first));
  }
  if (same) {
    return {};
  }
  Doubts doubts{rules_for(before_, expected_, first, count, reference_.problem().info().tolerance),
                {}};
  for (Index i = first; i < first + count; ++i) {
    if (!std::ranges::all_of(doubts.rules,
                             [&](const Rule& rule) { return passes(rule, got, i); })) {
      doubts.positions.push_back(i);
    }
  }
  return doubts;
}

std::optional<std::string> Judge::settle(const Batch& got, std::span<const Doubts> slices,
                                         std::span<const Index> positions) const {
  std::vector<Index> indices(positions.size());
  std::ranges::transform(positions, indices.begin(), [&](Index i) { return first_ + i; });
  const Batch inputs = before_.pick(positions);
  const NearMisses near_misses(reference_, inputs, indices);
  std::optional<Restarts> restarts;
  for (Index k = 0; k < positions.size(); ++k) {
    const Index i = positions[k];
    const std::vector<Rule>& rules = slices[i / slice_records].rules;
    // A record that the body does not visit would give back its changed inputs.
    const bool visited = reference_.problem().visits(indices[k]);
    const auto broken = std::ranges::find_if_not(rules, [&](const Rule& rule) {
      return passes(rule, got, i) ||
             (visited && near_misses.explain(rule, k, got.element(rule.output, i),
                                             expected_.element(rule.output, i)));
    });
    if (broken == rules.end()) {
      continue;
    }
    if (!restarts) {
      restarts.emplace(reference_, inputs, indices);
    }
    if (!restarts->explain(rules, k, got, i)) {
      return describe(*broken, got, i);
    }
  }
  return std::nullopt;
}

bool Judge::passes(const Rule& rule, const Batch& got, Index position) const {
  return rule.passes(got.element(rule.output, position), expected_.element(rule.output, position));
}

std::string Judge::describe(const Rule& rule, const Batch& got, Index position) const {
  const Collection& output = got.outputs()[rule.output];
  const std::span lanes = output.lanes[rule.column];
  return fmt::format("{} of record {} is {}, and should be {}", output.column_names[rule.column],
                     first_ + position, format_lanes(lanes, got.element(rule.output, position)),
                     format_lanes(lanes, expected_.element(rule.output, position)));
}

Judge::Stores Judge::stores() const {
  Stores found;
  for (Index o = 0; o < expected_.outputs().size(); ++o) {
    const Collection& output = expected_.outputs()[o];
    for (const Index c : output.stored()) {
      for (const Lane& lane : output.lanes[c]) {
        for (Index i = 0; i < expected_.count() && !found.number; ++i) {
          const std::byte* const value = expected_.element(o, i);
          if (holds_float(lane, value) && !same_bits(lane, value, before_.element(o, i))) {
            (std::isnan(read_lane(lane, value)) ? found.nan : found.number) = true;
          }
        }
      }
    }
  }
  return found;
}

}  // namespace layoutbench::detail
