#include "bench/check/comparison.hpp"

#include <cmath>
#include <limits>

#include "bench/check/flips.hpp"
#include "bench/data/values.hpp"
#include "bench/model/median.hpp"

namespace layoutbench::detail {
namespace {

/// A variant may differ by this many times what the runs of the reference did, since those are few.
constexpr double margin_over_reference = 8;

/// The most that the order of sums may do, as a share of the value. A double may hold a sum of
/// floats, and halves round so coarsely that their spread would let anything pass.
double widest_share(Kind kind) {
  constexpr double share_of_halves = 0.03;
  return float_bytes(kind) < 4 ? share_of_halves : widest_spread * rounding_share(Kind::float32);
}

/// The median size of a lane's values, from a sample.
double typical_size(const Lane& lane, const Elements& elements, Index count) {
  constexpr Index most_sampled = 4096;
  std::vector<double> sizes;
  for (Index i = 0; i < count; i += count / most_sampled + 1) {
    if (const double size = std::abs(read_lane(lane, elements[i])); std::isnormal(size)) {
      sizes.push_back(size);
    }
  }
  return median(sizes);
}

}  // namespace

Comparison::Comparison(const Reference& reference, std::span<const Collection> set,
                       std::vector<CheckedLane*> lanes, RunOf run)
    : reference_(reference),
      problem_(reference.problem()),
      set_(set),
      lanes_(std::move(lanes)),
      run_(run) {
  clear_tallies();
}

void Comparison::clear_tallies() {
  tallies_.clear();
  for (const CheckedLane* lane : lanes_) {
    tallies_.emplace_back(lane->rule.lane, limits(*lane, run_));
  }
}

Tally::Limits Comparison::limits(const CheckedLane& lane, RunOf run) const {
  const Kind kind = lane.rule.lane.kind;
  if (!lane.rule.stored || float_bytes(kind) == 0) {
    return {};
  }
  // `forgive_flips` has bounded each error. What is left to see is one as large as the change.
  const double absolute = reference_.runner() != nullptr
                              ? std::numeric_limits<double>::max()
                              : margin_over_reference * lane.rounding.largest_error;
  return {run == RunOf::reference ? widest_share(kind) : rounding_share(kind), absolute,
          problem_.subject().tolerance};
}

void Comparison::add_in_order(std::span<const Mapping> got) {
  const Index length = got[set_[0].position].count;
  const Index chunk = reference_.chunk_length(set_);
  for (Index first = 0; first < length && !is_wrong_already(); first += chunk) {
    const Index count = std::min(chunk, length - first);
    const Batch before = Batch::of_inputs(problem_, set_, first, count);
    add_chunk(first, before, reference_.results(before, first),
              Batch::read(problem_.backend(), set_, got, first, count));
  }
}

void Comparison::add_chunk(Index first, const Batch& before, const Batch& expected, Batch got) {
  if (RecordRunner* const runner = reference_.runner()) {
    // Such records do not depend on each other's results, so no chunk excuses another's errors.
    clear_tallies();
    unforgiven_ = forgive_flips(*runner, first, before, expected, got);
  }
  for (Index t = 0, end = 0; !unforgiven_ && t < lanes_.size(); t = end) {
    const Index a = lanes_[t]->rule.array;
    while (end < lanes_.size() && lanes_[end]->rule.array == a) {
      ++end;
    }
    const Elements old = before.elements(a);
    const Elements want = expected.elements(a);
    const Elements have = got.elements(a);
    Tally::add(std::span(tallies_).subspan(t, end - t), got.count(), [&](Index i) -> Outcome {
      return {first + i, old[i], want[i], have[i]};
    });
  }
}

bool Comparison::is_wrong_already() const {
  if (reference_.runner() != nullptr) {
    return find_miss().has_value();
  }
  for (Index t = 0; run_ == RunOf::variant && t < lanes_.size(); ++t) {
    if (lanes_[t]->variation.unexcused(tallies_[t].plainly_wrong())) {
      return true;
    }
  }
  return false;
}

void Comparison::add_in_any_order(const Batch& expected, std::span<const Mapping> got,
                                  Index most_alone) {
  const Index count = expected.count();
  const Batch all_got = Batch::read(problem_.backend(), set_, got, 0, count);
  const Elements want = expected.elements(0);
  const Elements have = all_got.elements(0);
  // These tolerances only find the partners, which the tallies then judge.
  std::vector<Rule> rules;
  for (const CheckedLane* lane : lanes_) {
    Rule& rule = rules.emplace_back(lane->rule);
    if (const Tally::Limits wide = limits(*lane, RunOf::reference); wide.share > 0) {
      rule.tolerance = wide.own.value_or(
          Tolerance{wide.share * typical_size(rule.lane, want, count), wide.share});
    }
  }
  pairing_ = pair_in_any_order(have, want, count, rules, most_alone);
  if (const std::vector<Pairing::Pair>& pairs = pairing_.pairs; !pairs.empty()) {
    const Batch before = Batch::of_inputs(problem_, set_, 0, count);
    Tally::add(tallies_, pairs.size(), [&](Index k) -> Outcome {
      const Index i = pairs[k].expected;
      return {i, before.element(0, i), want[i], have[pairs[k].got]};
    });
  }
}

std::optional<Miss> Comparison::find_miss() const {
  for (Index t = 0; !unforgiven_ && t < lanes_.size(); ++t) {
    if (const auto element = lanes_[t]->variation.unexcused(tallies_[t].misses())) {
      return Miss{lanes_[t]->rule, *element};
    }
  }
  return unforgiven_;
}

}  // namespace layoutbench::detail
