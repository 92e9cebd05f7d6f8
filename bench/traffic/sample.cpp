#include "bench/traffic/sample.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace layoutbench::detail {
namespace {

/// The touches of one column that read, or that write.
class Footprint {
 public:
  void add(Index stretch, Index turn, Index position, Index bytes) {
    stretches_[stretch].emplace_back(position, position + bytes);
    turns_[{stretch, turn}].emplace_back(position, position + bytes);
    bytes_ += bytes;
  }

  struct Shares {
    /// The share of the bytes that their stretch touches for the first time.
    double fresh = 1;
    double span_bytes = 0;
    double turn_span_bytes = 0;
  };

  [[nodiscard]] Shares shares() {
    if (bytes_ == 0) {
      return {};
    }
    Shares found{.span_bytes = mean_span(stretches_), .turn_span_bytes = mean_span(turns_)};
    Index fresh_bytes = 0;
    for (const auto& [stretch, runs] : stretches_) {
      Index reached = 0;
      for (const auto& [start, end] : runs) {
        fresh_bytes += std::max(reached, end) - std::max(reached, start);
        reached = std::max(reached, end);
      }
    }
    found.fresh = static_cast<double>(fresh_bytes) / static_cast<double>(bytes_);
    return found;
  }

 private:
  /// Where each touch starts and ends.
  using Touched = std::vector<std::pair<Index, Index>>;

  /// The mean distance over which a list's touches range. It sorts each list.
  template <class Key>
  static double mean_span(std::map<Key, Touched>& lists) {
    double spans = 0;
    for (auto& [key, runs] : lists) {
      std::ranges::sort(runs);
      // The middle half, doubled: neighbours across a periodic border are not far in time.
      const Index half = runs[runs.size() * 3 / 4].second - runs[runs.size() / 4].first;
      spans += 2 * static_cast<double>(half);
    }
    return spans / static_cast<double>(lists.size());
  }

  std::map<Index, Touched> stretches_;
  std::map<std::pair<Index, Index>, Touched> turns_;
  Index bytes_ = 0;
};

struct ColumnTally {
  double exact_bytes[operations]{};
  double sampled_bytes[operations]{};
  Footprint read;
  Footprint written;
  double lanes = 0;
  double gathered_lanes = 0;
};

using Tallies = std::map<std::pair<Index, Index>, ColumnTally>;

Index column_bytes_of(const Trace& trace, Touch touch) {
  return trace.collections[touch.collection].column_bytes[touch.column];
}

void tally(const Trace& trace, const Request& request, Index turn, std::span<const Touch> touches,
           Tallies& tallies) {
  const auto [least, most] =
      std::ranges::minmax(touches, {}, [&](Touch touch) -> Index { return touch.position; });
  const Index element_bytes = std::max<Index>(column_bytes_of(trace, least), request.bytes);
  const bool gathered = Index{most.position} - least.position > 2 * warp_lanes * element_bytes;
  for (const Touch touch : touches) {
    ColumnTally& column = tallies[{Index{touch.collection}, Index{touch.column}}];
    column.sampled_bytes[static_cast<Index>(request.operation)] += request.bytes;
    ++column.lanes;
    column.gathered_lanes += gathered ? 1 : 0;
    if (request.operation != Operation::store) {
      column.read.add(request.stretch, turn, touch.position, request.bytes);
    }
    if (request.operation != Operation::load) {
      column.written.add(request.stretch, turn, touch.position, request.bytes);
    }
  }
}

}  // namespace

Sample::Sample(const Trace& trace, const TracedLaunch& launch) : launch_(&launch) {
  std::vector<Index> turns;
  turns.reserve(launch.requests.size());
  for (const Request& request : launch.requests) {
    turns.push_back(bundle(trace, request));
  }
  std::ranges::stable_sort(
      bundles_, {}, [](const Bundle& each) { return std::pair(each.request->block, each.turn); });
  survey(trace, turns);
}

std::span<const Touch> Sample::touches(const Request& request) const {
  return std::span(launch_->touches).subspan(request.first_touch, std::popcount(request.lanes));
}

Index Sample::bundle(const Trace& trace, const Request& request) {
  const Touch first = touches(request)[0];
  const Index bytes = column_bytes_of(trace, first);
  const Moved moved{first.column, first.position % bytes, request.bytes};
  const bool starts_warp = bundles_.empty() || bundles_.back().request->warp != request.warp;
  Bundle added{&request, starts_warp ? 0 : bundles_.back().turn + 1, first.collection, {}, {moved}};
  for (const Touch touch : touches(request)) {
    added.records.push_back(touch.position / column_bytes_of(trace, touch));
    if (touch.collection != first.collection || touch.column != first.column ||
        touch.position % bytes != moved.offset_bytes) {
      added.moved.clear();
    }
  }
  // The compiler joins what stands close in the code.
  constexpr Index most_bundles_between = 32;
  const bool joins = !added.moved.empty() && request.operation != Operation::atomic;
  for (Index back = 1; joins && back <= std::min(most_bundles_between, bundles_.size()); ++back) {
    Bundle& earlier = bundles_[bundles_.size() - back];
    const Request& other = *earlier.request;
    if (other.warp == request.warp && other.operation == request.operation &&
        other.lanes == request.lanes && earlier.collection == added.collection &&
        !earlier.moved.empty() && earlier.records == added.records) {
      if (std::ranges::any_of(earlier.moved, [&](const Moved& each) {
            return each.column == moved.column && each.offset_bytes == moved.offset_bytes;
          })) {
        break;
      }
      earlier.moved.push_back(moved);
      return earlier.turn;
    }
  }
  return bundles_.emplace_back(std::move(added)).turn;
}

void Sample::survey(const Trace& trace, std::span<const Index> turns) {
  Tallies tallies;
  for (const ColumnTotal& total : launch_->totals) {
    tallies[{total.collection, total.column}].exact_bytes[static_cast<Index>(total.operation)] +=
        total.bytes;
  }
  for (Index r = 0; r < turns.size(); ++r) {
    const Request& request = launch_->requests[r];
    tally(trace, request, turns[r], touches(request), tallies);
  }
  for (const TracedCollection& collection : trace.collections) {
    scales_.emplace_back(collection.column_bytes.size() * operations);
  }
  for (auto& [key, column] : tallies) {
    const TracedCollection& collection = trace.collections[key.first];
    const auto whole = static_cast<double>(collection.count * collection.column_bytes[key.second]);
    ColumnUse& use = uses_.emplace_back(ColumnUse{key.first, key.second});
    use.gathered_share = column.lanes == 0 ? 0 : column.gathered_lanes / column.lanes;
    const Footprint::Shares shares[] = {column.read.shares(), column.written.shares()};
    const auto& [loaded, stored, atomic] = column.exact_bytes;
    const double fresh[] = {shares[0].fresh * (loaded + atomic),
                            shares[1].fresh * (stored + atomic)};
    use.used_bytes = launch_->repeats * (std::min(fresh[0], whole) + std::min(fresh[1], whole));
    for (Index op = 0; op < operations; ++op) {
      const double exact = column.exact_bytes[op];
      const Index side = op == static_cast<Index>(Operation::load) ? 0 : 1;
      use.bytes[op] = launch_->repeats * exact;
      if (column.sampled_bytes[op] == 0) {
        unseen_bytes_ += std::min(exact, whole);
        continue;
      }
      scales_[key.first][key.second * operations + op] = {
          exact / column.sampled_bytes[op], std::max(1.0, fresh[side] / whole),
          std::min(1.0, shares[side].span_bytes / whole),
          std::min(1.0, shares[side].turn_span_bytes / whole)};
    }
  }
}

}  // namespace layoutbench::detail
