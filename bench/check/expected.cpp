#include "bench/check/expected.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <mutex>

#include "bench/backend/parallel.hpp"
#include "bench/check/any_order.hpp"
#include "bench/data/values.hpp"

namespace layoutbench::detail {
namespace {

/// A cell may differ by this many times what the runs on plain arrays did, since those are few.
constexpr double margin = 8;
/// Adding 2^24 floats in another order moves the sum by about twice the usual tolerance, and more
/// where they cancel. Beyond this, it is no longer taken for rounding.
constexpr double widest_spread = 64;
/// Halves round so coarsely that the above would let anything pass.
constexpr double widest_share = 0.03;

Digest digest_of(Backend& backend, const Mapping& collection) {
  return collection.count == 0 ? Digest{} : backend.digest(collection, 0);
}

}  // namespace

Expected::Expected(Backend& backend, const ProgramInfo& program, Index collection,
                   const Mapping& input, const Mapping& output, std::optional<Tolerance> own)
    : backend_(backend),
      program_(program),
      collection_(collection),
      info_(program.collections[collection]),
      output_(output),
      own_(own),
      before_(digest_of(backend, input)),
      after_(digest_of(backend, output)),
      spread_(1 / margin) {
  const std::vector<std::vector<Lane>> by_column = lanes_by_column(info_.element, info_.lanes);
  for (Index c = 0; c < after_.size(); ++c) {
    for (const Lane& lane : by_column[c]) {
      lanes_.push_back({0, c, lane, before_[c] != after_[c]});
    }
  }
}

void Expected::learn_from(const Mapping& again) {
  const Digest digest = digest_of(backend_, again);
  while (const std::optional<Mismatch> found = compare(again, digest, spread_)) {
    if (!info_.unordered && is_reordered(again)) {
      throw Error(fmt::format(
          "the order of collection {} varies from run to run; if it is free, declare it as "
          "layoutbench::Unordered<{}>",
          collection_ + 1, info_.type));
    }
    if (own_ || spread_ >= widest_spread) {
      throw Error(fmt::format(
          "the step's own results vary from run to run: {} of element {} was {}, and then {}. "
          "Look for a race, such as a += that should be atomic; if it is only rounding, give the "
          "program a tolerance",
          field(found->column), found->index, found->expected,
          found->got.empty() ? "in no element" : found->got));
    }
    spread_ = std::min(spread_ * 4, widest_spread);
  }
}

void Expected::verify(const Mapping& got) {
  const Digest digest = digest_of(backend_, got);
  if (const std::optional<Mismatch> found = compare(got, digest, margin * spread_)) {
    if (info_.unordered) {
      throw Error(
          fmt::format("wrong result: an entry is missing, doubled or wrong. On plain arrays "
                      "element {} has {} = "
                      "{}, and nothing here matches it",
                      found->index, field(found->column), found->expected));
    }
    throw Error(fmt::format(
        "wrong result: {} of element {} is {}, and on plain arrays {}{}", field(found->column),
        found->index, found->got, found->expected,
        is_reordered(got) ? ". Only the order differs; if that is free, declare the collection as "
                            "layoutbench::Unordered<" +
                                info_.type + ">"
                          : ""));
  }
  // A change may be smaller than the tolerance.
  if (changes() && digest == before_ && !info_.unordered) {
    throw Error(fmt::format("wrong result: the step left collection {} ({}) as it was",
                            collection_ + 1, info_.type));
  }
}

std::optional<Mismatch> Expected::compare(const Mapping& got, const Digest& digest,
                                          double looseness) {
  if (digest == after_) {
    return std::nullopt;
  }
  if (info_.unordered) {
    return is_reordered(got) ? std::nullopt
                             : match_any_order(backend_, got, output_, rules(looseness));
  }
  std::vector<Rule> differing = rules(looseness);
  std::erase_if(differing, [&](const Rule& r) { return digest[r.column] == after_[r.column]; });
  return compare_in_order(got, differing);
}

std::optional<Mismatch> Expected::compare_in_order(const Mapping& got,
                                                   std::span<const Rule> rules) const {
  std::optional<Mismatch> first_found;
  std::mutex mutex;
  const Index chunk = Elements::chunk(got);
  Elements have(got.record, chunk);
  Elements want(got.record, chunk);
  for (Index start = 0; start < got.count && !first_found; start += chunk) {
    const Index count = std::min(chunk, got.count - start);
    have.read(backend_, got, start, count);
    want.read(backend_, output_, start, count);
    for_slices(count, 4096, [&](Index first, Index size) {
      for (Index i = first; i < first + size; ++i) {
        const auto rule = std::ranges::find_if_not(
            rules, [&](const Rule& each) { return each.passes(have[i], want[i]); });
        if (rule != rules.end()) {
          const std::lock_guard lock(mutex);
          if (!first_found || start + i < first_found->index) {
            first_found = {rule->column, start + i, format_lanes({&rule->lane, 1}, want[i]),
                           format_lanes({&rule->lane, 1}, have[i])};
          }
          return;
        }
      }
    });
  }
  return first_found;
}

bool Expected::is_reordered(const Mapping& got) {
  if (!order_free_) {
    order_free_ = backend_.order_free_digest(output_);
  }
  return backend_.order_free_digest(got) == order_free_;
}

std::vector<Rule> Expected::rules(double looseness) {
  if (sizes_.empty()) {
    measure_sizes();
  }
  std::vector<Rule> all = lanes_;
  for (Index r = 0; r < all.size(); ++r) {
    if (all[r].stored && float_bytes(all[r].lane.kind) > 0) {
      const double share = std::min(looseness * rounding_share(all[r].lane.kind), widest_share);
      all[r].tolerance = own_.value_or(Tolerance{share * sizes_[r], share});
    }
  }
  return all;
}

/// The absolute part of the tolerance follows these, so that it neither rejects a sum near zero
/// nor hides small data. A plain array of structs is one column, so there each lane has its own.
void Expected::measure_sizes() {
  using Pool = std::pair<Index, Kind>;
  const auto pool_of = [&](const Rule& rule) {
    return Pool{info_.record ? rule.column : rule.lane.offset_bytes, rule.lane.kind};
  };
  std::map<Pool, std::pair<double, double>> sums;
  std::mutex mutex;
  const Index chunk = Elements::chunk(output_);
  Elements elements(output_.record, chunk);
  for (Index first = 0; first < output_.count; first += chunk) {
    const Index count = std::min(chunk, output_.count - first);
    elements.read(backend_, output_, first, count);
    for_slices(lanes_.size(), 1, [&](Index r, Index /*one*/) {
      const Lane& lane = lanes_[r].lane;
      double sum = 0;
      double values = 0;
      for (Index i = 0; lanes_[r].stored && float_bytes(lane.kind) > 0 && i < count; ++i) {
        if (const double size = std::abs(read_lane(lane, elements[i])); std::isnormal(size)) {
          sum += size;
          ++values;
        }
      }
      const std::lock_guard lock(mutex);
      sums[pool_of(lanes_[r])].first += sum;
      sums[pool_of(lanes_[r])].second += values;
    });
  }
  for (const Rule& rule : lanes_) {
    const auto [sum, values] = sums[pool_of(rule)];
    sizes_.push_back(sum / std::max(values, 1.0));
  }
}

std::string Expected::field(Index column) const {
  const std::string where = fmt::format(" (collection {})", collection_ + 1);
  return info_.record ? program_.records[*info_.record].record_name + "." +
                            program_.records[*info_.record].column_names[column] + where
                      : "the " + info_.type + where;
}

}  // namespace layoutbench::detail
