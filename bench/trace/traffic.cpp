#include "bench/trace/traffic.hpp"

#include <cmath>

#include "bench/backend/recovery.hpp"
#include "bench/check/probe.hpp"
#include "bench/trace/sectors.hpp"

namespace layoutbench::detail {

TrafficModel::TrafficModel(Reference& reference, const Backend& backend)
    : problem_(reference.problem()),
      fetch_bytes_(backend.calibration.fetch_bytes),
      l2_bytes_(backend.info().l2_bytes),
      own_reads_(problem_.records().loaded()),
      stored_(problem_.records().stored()) {
  // Whole tiles and blocks of a list; whole rows of a grid, so that a stencil finds the row above.
  constexpr Index list_stretch = 2048;
  constexpr Index longest_stretch = 65536;
  const Index width = problem_.shape().is_grid() ? problem_.shape().width() : list_stretch;
  const Index stretch = std::min(round_up(list_stretch, width), longest_stretch);
  counted_records_ = std::min(stretch, problem_.count());
  if (problem_.count() >= 4 * stretch) {
    warm_records_ = stretch;
    first_ = problem_.count() / 2 / stretch * stretch - stretch;
  }
  if (!problem_.info().reads_around) {
    return;
  }
  const Suspect suspect = Suspect::shared_step("on a plain array, the workload");
  for (Index part = warm_records_ == 0 ? 1 : 0; part < 2; ++part) {
    const Index first = first_ + part * warm_records_;
    static_cast<void>(reference.run(Batch::of_inputs(problem_, first, counted_records_),
                                    {.first = first, .reads = &reads_[part]}));
  }
  if (!reads_[1].empty()) {
    own_reads_ = Collection::merged(own_reads_needed(reference), problem_.records().updates);
  }
}

Index TrafficModel::bytes_beside() const {
  Index bytes = 0;
  for (const Collection& other : problem_.collections().subspan(1)) {
    const bool whole = other.role == Collection::Role::side_array;
    bytes += whole ? other.bytes() : problem_.visited() * other.record.bytes;
  }
  return bytes;
}

double TrafficModel::useful_bytes() const {
  if (const std::optional<double> declared = problem_.info().useful_bytes_per_record) {
    return static_cast<double>(problem_.visited()) * *declared;
  }
  const Collection& records = problem_.records();
  const Index record_bytes =
      records.record.bytes_of(records.loaded()) + records.record.bytes_of(stored_);
  return static_cast<double>(problem_.visited() * record_bytes + bytes_beside());
}

Traffic TrafficModel::of(const LayoutInfo& layout, const Mapping& mapping) const {
  if (!known_.contains(&layout)) {
    known_[&layout] = model(mapping);
  }
  return known_[&layout];
}

Traffic TrafficModel::model(const Mapping& mapping) const {
  const Collection& records = problem_.records();
  const double scale =
      static_cast<double>(problem_.count()) / static_cast<double>(counted_records_);
  // What the counted stretch adds to the warm one, scaled up to all records.
  const auto simulate = [&](const Selection& own_reads, bool with_others) {
    Sectors sectors(mapping, fetch_bytes_);
    Sectors::Totals totals[2]{};
    for (Index part = warm_records_ == 0 ? 1 : 0; part < 2; ++part) {
      const Index first = first_ + part * warm_records_;
      for (Index index = first; index < first + counted_records_; ++index) {
        if (problem_.visits(index)) {
          std::ranges::for_each(own_reads, [&](Index c) { sectors.read(c, index); });
          std::ranges::for_each(stored_, [&](Index c) { sectors.write(c, index); });
        }
      }
      for (const OtherRead& read :
           std::span(reads_[part]).first(with_others ? reads_[part].size() : 0)) {
        for (Index k = 0; k < (read.columns == 0 ? records.reads.size() : read.columns); ++k) {
          sectors.read(read.columns == 0 ? records.reads[k] : read.first_column + k, read.index);
        }
      }
      totals[part] = sectors.totals();
    }
    return Sectors::Totals{scale * (totals[1].read_bytes - totals[0].read_bytes),
                           scale * (totals[1].written_bytes - totals[0].written_bytes),
                           scale * (totals[1].held_bytes - totals[0].held_bytes)};
  };

  Sectors::Totals launch = simulate(own_reads_, true);
  if (!reads_[1].empty()) {
    // Scattered reads fetch the same bytes again and again, but for the share that L2 still holds.
    const Sectors::Totals once = simulate(records.loaded(), false);
    if (launch.read_bytes > once.read_bytes) {
      const double missed = std::max(0.0, 1 - static_cast<double>(l2_bytes_) / once.held_bytes);
      launch.read_bytes = std::lerp(once.read_bytes, launch.read_bytes, missed);
      launch.held_bytes = once.held_bytes;
    }
  }
  const auto beside = static_cast<double>(bytes_beside());
  return {launch.read_bytes + launch.written_bytes + beside, launch.held_bytes + beside};
}

}  // namespace layoutbench::detail
