#include "bench/check/tolerance.hpp"

#include <cmath>
#include <map>

#include "bench/data/values.hpp"

namespace layoutbench::detail {
namespace {

struct Slice {
  const Batch& before;
  const Batch& expected;
  Index array;
  Index first;
  Index end;
};

/// The mean size of the finite values in these lanes.
double mean_size(const Slice& slice, std::span<const Lane> lanes, Kind kind, bool with_inputs) {
  double sum = 0;
  double count = 0;
  for (const Batch* batch : {&slice.expected, with_inputs ? &slice.before : nullptr}) {
    for (const Lane& lane : lanes) {
      for (Index i = slice.first; batch != nullptr && lane.kind == kind && i < slice.end; ++i) {
        const double size = std::abs(read_lane(lane, batch->element(slice.array, i)));
        sum += std::isfinite(size) ? size : 0;
        count += std::isfinite(size) ? 1 : 0;
      }
    }
  }
  return sum / std::max(count, 1.0);
}

/// A guessed lane that changes, but never by more than the tolerance, is a counter.
bool creeps(const Slice& slice, const Rule& rule) {
  bool changes = false;
  for (Index i = slice.first; i < slice.end; ++i) {
    const std::byte* const before = slice.before.element(slice.array, i);
    const std::byte* const expected = slice.expected.element(slice.array, i);
    if (!rule.passes(before, expected)) {
      return false;
    }
    changes = changes || !same_bits(rule.lane, before, expected);
  }
  return changes;
}

}  // namespace

double rounding_share(Kind kind) {
  return kind == Kind::float64   ? 1e-12
         : kind == Kind::float32 ? 1e-5
         : kind == Kind::float16 ? 2e-3
                                 : 1.6e-2;
}

bool is_close(double got, double expected, const Tolerance& tolerance) {
  return got == expected || (std::isnan(got) && std::isnan(expected)) ||
         (std::isfinite(expected) &&
          std::abs(got - expected) <= tolerance.absolute + tolerance.relative * std::abs(expected));
}

bool Rule::passes(const std::byte* got, const std::byte* expected) const {
  return same_bits(lane, got, expected) ||
         (tolerance && holds_float(lane, got) && holds_float(lane, expected) &&
          is_close(read_lane(lane, got), read_lane(lane, expected), *tolerance));
}

std::vector<Rule> rules_for(const Batch& before, const Batch& expected, Index first, Index count,
                            std::optional<Tolerance> own) {
  std::vector<Rule> rules;
  for (Index a = 0; a < expected.collections().size(); ++a) {
    const Collection& collection = expected.collections()[a];
    const DeclaredFields declared = collection.declared.value_or(DeclaredFields{});
    const Slice slice{before, expected, a, first, first + count};
    for (Index c = 0; c < collection.element().columns.size(); ++c) {
      const Column& column = collection.element().columns[c];
      const bool updated = selects(declared.updates, c);
      if (!updated && !selects(declared.writes, c)) {
        rules.push_back({a, c, {column.offset_bytes, column.bytes, Kind::opaque}, false});
        continue;
      }
      std::map<Kind, double> sizes;
      for (const Lane& lane : collection.type->column_lanes[c]) {
        Rule& rule = rules.emplace_back(Rule{a, c, lane, true});
        if (float_bytes(lane.kind) == 0) {
          continue;
        }
        if (!sizes.contains(lane.kind)) {
          sizes[lane.kind] = mean_size(slice, collection.type->column_lanes[c], lane.kind, updated);
        }
        const double share = rounding_share(lane.kind);
        rule.tolerance = own.value_or(Tolerance{share * sizes[lane.kind], share});
        if (lane.guessed && updated && creeps(slice, rule)) {
          rule.tolerance.reset();
        }
      }
    }
  }
  return rules;
}

}  // namespace layoutbench::detail
