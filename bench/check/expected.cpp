#include "bench/check/expected.hpp"

#include <fmt/format.h>

#include <cmath>

#include "bench/data/values.hpp"
#include "bench/model/median.hpp"

namespace layoutbench::detail {
namespace {

/// A layout may differ by this many times what the runs on plain arrays did, since those are few.
constexpr double margin = 8;
/// Adding 2^24 floats in another order moves the sum by about twice the usual tolerance, and more
/// where they cancel. Beyond this many times, it is no longer taken for rounding.
constexpr double widest_spread = 64;

/// The most that the order of sums may do, as a share of the value. A double may hold a sum of
/// floats, and halves round so coarsely that their spread would let anything pass.
double widest_share(Kind kind) {
  constexpr double share_of_halves = 0.03;
  return float_bytes(kind) < 4 ? share_of_halves : widest_spread * rounding_share(Kind::float32);
}

Digest digest_of(Backend& backend, const Mapping& collection) {
  return collection.count == 0 ? Digest{} : backend.digest(collection, 0);
}

/// The median size of a lane's values, from a sample.
double typical_size(const Lane& lane, const Elements& elements, Index count) {
  std::vector<double> sizes;
  for (Index i = 0; i < count; i += count / 4096 + 1) {
    if (const double size = std::abs(read_lane(lane, elements[i])); std::isnormal(size)) {
      sizes.push_back(size);
    }
  }
  return median(sizes);
}

}  // namespace

Expected::Expected(Backend& backend, const ProgramInfo& program, Index collection,
                   const Mapping& input, const Mapping& output, std::optional<Tolerance> own)
    : backend_(backend),
      program_(program),
      collection_(collection),
      info_(program.collections[collection]),
      input_(input),
      output_(output),
      own_(own),
      before_(digest_of(backend, input)),
      after_(digest_of(backend, output)),
      always_changes_(before_ != after_),
      unordered_(info_.unordered) {
  const std::vector<std::vector<Lane>> by_column = lanes_by_column(info_.element, info_.lanes);
  for (Index c = 0; c < after_.size(); ++c) {
    for (const Lane& lane : by_column[c]) {
      watches_.push_back({{0, c, lane, before_[c] != after_[c]}});
    }
  }
}

bool Expected::is_input(const Mapping& data) const { return digest_of(backend_, data) == before_; }

void Expected::learn_from(const Mapping& again) {
  const Digest digest = digest_of(backend_, again);
  varies_ = varies_ || digest != after_;
  always_changes_ = always_changes_ && digest != before_;
  unordered_ = unordered_ || (digest != after_ && is_reordered(again));
  Comparison comparison = compare(again, digest, Run::reference);
  while (learn_entries(comparison)) {
    comparison = compare(again, digest, Run::reference);
  }
  for (Watch& watch : watches_) {
    const Index t = std::ranges::find(comparison.watches, &watch) - comparison.watches.begin();
    const bool compared = t < comparison.tallies.size();
    watch.variation.learn(compared ? comparison.tallies[t].misses() : Misses{}, output_.count);
    watch.rounding.add(compared ? comparison.tallies[t].rounding() : Rounding{});
  }
}

bool Expected::learn_entries(const Comparison& comparison) {
  const Pairing& pairing = comparison.pairing;
  if (pairing.alone.count <= Variation::most_singled_out(output_.count)) {
    entries_.learn(pairing.alone, output_.count);
    return false;
  }
  // Where values have only changed places, any lane that the step writes may be the cause.
  const auto is_written = [](const Watch* watch) { return watch->rule.stored; };
  const bool any_written = std::ranges::any_of(comparison.watches, is_written);
  for (Index t = 0; t < comparison.watches.size(); ++t) {
    if (pairing.blamed.empty() ? is_written(comparison.watches[t]) || !any_written
                               : selects(pairing.blamed, t)) {
      comparison.watches[t]->variation.leave_out();
    }
  }
  return true;
}

std::optional<std::string> Expected::find_fault(const Mapping& got) {
  const Digest digest = digest_of(backend_, got);
  const Comparison comparison = compare(got, digest, Run::layout);
  if (const std::optional<Index> element = entries_.unexcused(comparison.pairing.alone)) {
    const std::vector<Index>& blamed = comparison.pairing.blamed;
    return describe(*comparison.watches[blamed.empty() ? 0 : blamed[0]], *element, got);
  }
  for (Index t = 0; t < comparison.tallies.size(); ++t) {
    const Watch& watch = *comparison.watches[t];
    if (const auto element = watch.variation.unexcused(comparison.tallies[t].misses())) {
      return describe(watch, *element, got);
    }
  }
  // The change may be within the program's own tolerance, or in what is left out.
  if (always_changes_ && digest == before_ && !unordered_) {
    return fmt::format("the step left collection {} ({}) as it was", collection_ + 1, info_.type);
  }
  return std::nullopt;
}

Expected::Comparison Expected::compare(const Mapping& got, const Digest& digest, Run run) {
  Comparison comparison;
  if (digest == after_ || (unordered_ && is_reordered(got))) {
    return comparison;
  }
  for (Watch& watch : watches_) {
    const Index column = watch.rule.column;
    if (!watch.variation.is_whole() && (unordered_ || digest[column] != after_[column])) {
      comparison.watches.push_back(&watch);
      comparison.tallies.emplace_back(watch.rule.lane, limits(watch, run));
    }
  }
  if (comparison.watches.empty()) {
    return comparison;
  }
  if (unordered_) {
    compare_in_any_order(got, run, comparison);
  } else {
    compare_in_order(got, run, comparison);
  }
  return comparison;
}

Tally::Limits Expected::limits(const Watch& watch, Run run) const {
  const Kind kind = watch.rule.lane.kind;
  if (!watch.rule.stored || float_bytes(kind) == 0) {
    return {};
  }
  return {run == Run::reference ? widest_share(kind) : rounding_share(kind),
          margin * watch.rounding.largest_error, own_};
}

void Expected::compare_in_order(const Mapping& got, Run run, Comparison& comparison) const {
  const Index chunk = Elements::chunk(got);
  Elements before(got.record, chunk);
  Elements want(got.record, chunk);
  Elements have(got.record, chunk);
  for (Index start = 0; start < got.count; start += chunk) {
    const Index count = std::min(chunk, got.count - start);
    before.read(backend_, input_, start, count);
    want.read(backend_, output_, start, count);
    have.read(backend_, got, start, count);
    Tally::add(comparison.tallies, count, [&](Index i) -> Outcome {
      return {start + i, before[i], want[i], have[i]};
    });
    for (Index t = 0; run == Run::layout && t < comparison.tallies.size(); ++t) {
      if (comparison.watches[t]->variation.unexcused(comparison.tallies[t].plainly_wrong())) {
        return;
      }
    }
  }
}

void Expected::compare_in_any_order(const Mapping& got, Run run, Comparison& comparison) {
  const Index count = output_.count;
  if (!all_expected_) {
    all_got_ = std::make_unique<Elements>(got.record, count);
    all_expected_ = std::make_unique<Elements>(got.record, count);
    all_expected_->read(backend_, output_, 0, count);
  }
  const Elements& want = *all_expected_;
  Elements& have = *all_got_;
  have.read(backend_, got, 0, count);
  // These tolerances only find the partners, which the tallies then judge.
  std::vector<Rule> rules;
  for (const Watch* watch : comparison.watches) {
    Rule& rule = rules.emplace_back(watch->rule);
    if (const Tally::Limits wide = limits(*watch, Run::reference); wide.share > 0) {
      rule.tolerance =
          own_.value_or(Tolerance{wide.share * typical_size(rule.lane, want, count), wide.share});
    }
  }
  comparison.pairing = pair_in_any_order(
      have, want, count, rules,
      run == Run::layout ? entries_.most_misses() : Variation::most_singled_out(count));
  if (const std::vector<Pairing::Pair>& pairs = comparison.pairing.pairs; !pairs.empty()) {
    Elements before(got.record, count);
    before.read(backend_, input_, 0, count);
    Tally::add(comparison.tallies, pairs.size(), [&](Index k) -> Outcome {
      const Index i = pairs[k].expected;
      return {i, before[i], want[i], have[pairs[k].got]};
    });
  }
}

bool Expected::is_reordered(const Mapping& got) {
  if (!order_free_) {
    order_free_ = backend_.order_free_digest(output_);
  }
  return backend_.order_free_digest(got) == order_free_;
}

std::vector<std::string> Expected::unchecked() const {
  std::vector<std::string> parts;
  const auto add = [&](const std::string& part) {
    if (std::ranges::find(parts, part) == parts.end()) {
      parts.push_back(part);
    }
  };
  const std::string whole = fmt::format("collection {} ({})", collection_ + 1, info_.type);
  if (unordered_ && !info_.unordered) {
    add("the order of " + whole);
  }
  const auto is_compared = [](const Watch& watch) { return !watch.variation.is_whole(); };
  if (entries_.most_misses() > 0 && std::ranges::any_of(watches_, is_compared)) {
    add("a few entries of " + whole);
  }
  for (const Watch& watch : watches_) {
    const Rounding& rounding = watch.rounding;
    const double usual = widest_spread * rounding_share(watch.rule.lane.kind);
    if (watch.variation.is_whole()) {
      add(field(watch.rule.column));
    } else if (watch.variation.most_misses() > 0) {
      add("a few values of " + field(watch.rule.column));
    } else if (!own_ && rounding.largest_error > usual * rounding.largest_size) {
      add("the last digits of " + field(watch.rule.column));
    }
  }
  return parts;
}

std::string Expected::describe(const Watch& watch, Index element, const Mapping& got) {
  const std::string name = field(watch.rule.column);
  const std::string expected = value(watch, element, output_);
  if (unordered_) {
    return fmt::format(
        "an entry is missing, doubled or wrong. On plain arrays element {} has {} = {}, and "
        "nothing here matches it",
        element, name, expected);
  }
  return fmt::format("{} of element {} is {}, and on plain arrays {}. {}", name, element,
                     value(watch, element, got), expected,
                     is_reordered(got)
                         ? "Only the order differs; if that is free, declare the collection as "
                           "layoutbench::Unordered<" +
                               info_.type + ">"
                         : "Look for a line that needs a real struct in memory, such as "
                           "(&v[i].x)[k] or sizeof(v[i]); docs/views.md lists them");
}

std::string Expected::value(const Watch& watch, Index element, const Mapping& data) const {
  Elements one(data.record, 1);
  one.read(backend_, data, element, 1);
  return format_lanes({&watch.rule.lane, 1}, one[0]);
}

std::string Expected::field(Index column) const {
  const std::string where = fmt::format(" (collection {})", collection_ + 1);
  return info_.record ? program_.records[*info_.record].record_name + "." +
                            program_.records[*info_.record].column_names[column] + where
                      : "the " + info_.type + where;
}

}  // namespace layoutbench::detail
