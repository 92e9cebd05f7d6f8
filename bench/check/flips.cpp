#include "bench/check/flips.hpp"

#include "bench/backend/parallel.hpp"
#include "bench/check/perturbed_inputs.hpp"
#include "bench/check/shifted_starts.hpp"

namespace layoutbench::detail {
namespace {

/// The records that share one set of rules, and one thread.
constexpr Index records_in_a_slice = 4096;

/// Rounding flips a value one way as often as the other, so it leaves many records right.
constexpr Index max_rounding_mismatches(Index count) { return 16 + count * 3 / 4; }

/// The records of a chunk that lie outside their tolerance.
class Mismatches {
 public:
  Mismatches(RecordRunner& runner, Index first, const Batch& before, const Batch& expected,
             Batch& got)
      : runner_(runner),
        first_(first),
        before_(before),
        expected_(expected),
        got_(got),
        rules_(divide_up(got.count(), records_in_a_slice)) {
    std::vector<std::vector<Index>> found(rules_.size());
    for_slices(got.count(), records_in_a_slice, [&](Index start, Index count) {
      found[start / records_in_a_slice] = find_in_slice(start, count);
    });
    for (const std::vector<Index>& slice : found) {
      positions_.insert(positions_.end(), slice.begin(), slice.end());
    }
  }

  std::optional<Miss> forgive() {
    if (positions_.size() > max_rounding_mismatches(got_.count())) {
      const Index i = positions_[0];
      const auto holds = [&](const Rule& rule) { return passes(rule, i); };
      return Miss{*std::ranges::find_if_not(rules_at(i), holds), first_ + i};
    }
    // A wrong kernel shows in its first few mismatches; only a right one needs them all explained.
    for (Index done = 0, size = 4; done < positions_.size(); done += size) {
      size = std::min({4 * size, records_in_a_slice, positions_.size() - done});
      if (const auto miss = forgive_some(std::span(positions_).subspan(done, size))) {
        return miss;
      }
    }
    return std::nullopt;
  }

 private:
  std::vector<Index> find_in_slice(Index start, Index count) {
    bool same = true;
    for (Index a = 0; a < got_.collections().size(); ++a) {
      same = same && std::equal(got_.element(a, start), got_.element(a, start + count),
                                expected_.element(a, start));
    }
    std::vector<Index> positions;
    if (same) {
      return positions;
    }
    rules_[start / records_in_a_slice] =
        rules_for(before_, expected_, start, count, runner_.problem().subject().tolerance);
    for (Index i = start; i < start + count; ++i) {
      if (!std::ranges::all_of(rules_at(i), [&](const Rule& rule) { return passes(rule, i); })) {
        positions.push_back(i);
      }
    }
    return positions;
  }

  std::optional<Miss> forgive_some(std::span<const Index> positions) {
    std::vector<Index> indices(positions.size());
    std::ranges::transform(positions, indices.begin(), [&](Index i) { return first_ + i; });
    const Batch inputs = before_.pick(positions);
    const PerturbedInputs perturbed(runner_, inputs, indices);
    std::optional<ShiftedStarts> shifted;
    for (Index k = 0; k < positions.size(); ++k) {
      const Index i = positions[k];
      const std::vector<Rule>& rules = rules_at(i);
      // A record that the body does not visit would give back its perturbed inputs.
      const bool visited = runner_.problem().visits(indices[k]);
      const auto broken = std::ranges::find_if_not(rules, [&](const Rule& rule) {
        return passes(rule, i) ||
               (visited && perturbed.explain(rule, k, got_.element(rule.array, i),
                                             expected_.element(rule.array, i)));
      });
      if (broken != rules.end()) {
        if (!shifted) {
          shifted.emplace(runner_, inputs, indices);
        }
        if (!shifted->explain(rules, k, got_, i)) {
          return Miss{*broken, indices[k]};
        }
      }
      take_expected_values(i);
    }
    return std::nullopt;
  }

  void take_expected_values(Index position) {
    for (const Rule& rule : rules_at(position)) {
      if (!passes(rule, position)) {
        std::memcpy(got_.element(rule.array, position) + rule.lane.offset_bytes,
                    expected_.element(rule.array, position) + rule.lane.offset_bytes,
                    rule.lane.bytes);
      }
    }
  }

  [[nodiscard]] const std::vector<Rule>& rules_at(Index position) const {
    return rules_[position / records_in_a_slice];
  }

  [[nodiscard]] bool passes(const Rule& rule, Index position) const {
    return rule.passes(got_.element(rule.array, position), expected_.element(rule.array, position));
  }

  RecordRunner& runner_;
  Index first_;
  const Batch& before_;
  const Batch& expected_;
  Batch& got_;
  /// The rules of each slice; none where it has the very bits of the reference.
  std::vector<std::vector<Rule>> rules_;
  std::vector<Index> positions_;
};

}  // namespace

std::optional<Miss> forgive_flips(RecordRunner& runner, Index first, const Batch& before,
                                  const Batch& expected, Batch& got) {
  return Mismatches(runner, first, before, expected, got).forgive();
}

}  // namespace layoutbench::detail
