#include "bench/measure/traffic.hpp"

#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "bench/backend/recovery.hpp"
#include "bench/check/probe.hpp"

namespace layoutbench::detail {
namespace {

class Tracer final : public Observer {
 public:
  explicit Tracer(std::vector<TrafficModel::Read>& reads) : reads_(reads) {}

  void loaded(Index index, std::byte* /*copy*/) override { reads_.push_back({index, 0, 0}); }
  void got(Index index, Index first_column, Index columns) override {
    reads_.push_back({index, first_column, columns});
  }

 private:
  std::vector<TrafficModel::Read>& reads_;
};

/// A cache that never forgets. A read brings in a whole fetch. A write dirties its 32-byte sector,
/// which has to be read first unless all its bytes get written.
class Sectors {
 public:
  Sectors(const Mapping& mapping, Index fetch_bytes)
      : mapping_(mapping), fetch_bytes_(fetch_bytes) {}

  void read(Index column, Index index) {
    const auto [start, end] = extent(column, index);
    for (Index fetch = start / fetch_bytes_; fetch * fetch_bytes_ < end; ++fetch) {
      fetched_.insert(fetch);
    }
  }

  void write(Index column, Index index) {
    const auto [start, end] = extent(column, index);
    for (Index byte = start, run = 0; byte < end; byte += run) {
      run = std::min(end - byte, sector_bytes - byte % sector_bytes);
      dirty_[byte / sector_bytes] |= ((Index{1} << run) - 1) << (byte % sector_bytes);
    }
  }

  struct Totals {
    double read_bytes;
    double written_bytes;
    double held_bytes;
  };

  [[nodiscard]] Totals totals() const {
    constexpr Index whole_sector = (Index{1} << sector_bytes) - 1;
    Index filled = 0;
    Index only_written = 0;
    for (const auto& [sector, bytes] : dirty_) {
      if (!fetched_.contains(sector * sector_bytes / fetch_bytes_)) {
        ++only_written;
        filled += bytes == whole_sector ? 0 : 1;
      }
    }
    const Index fetched_bytes = fetched_.size() * fetch_bytes_;
    return {static_cast<double>(fetched_bytes + filled * sector_bytes),
            static_cast<double>(dirty_.size() * sector_bytes),
            static_cast<double>(fetched_bytes + only_written * sector_bytes)};
  }

 private:
  [[nodiscard]] std::pair<Index, Index> extent(Index column, Index index) const {
    const auto start = reinterpret_cast<std::uintptr_t>(mapping_.address(column, index));
    return {start, start + mapping_.record.columns[column].bytes};
  }

  const Mapping& mapping_;
  Index fetch_bytes_;
  std::unordered_set<Index> fetched_;
  std::unordered_map<Index, Index> dirty_;
};

Selection merged(const Selection& a, const Selection& b) {
  Selection both;
  std::ranges::merge(a, b, std::back_inserter(both));
  return both;
}

Index bytes_of(const RecordInfo& record, const Selection& selected) {
  Index sum = 0;
  for (const Index c : selected) {
    sum += record.columns[c].bytes;
  }
  return sum;
}

}  // namespace

TrafficModel::TrafficModel(const Problem& problem, const Backend& backend)
    : problem_(problem), fetch_bytes_(backend.fetch_bytes), l2_bytes_(backend.info().l2_bytes) {
  const WorkloadInfo& info = problem.info();
  stored_ = merged(info.updates, info.writes);
  own_reads_ = merged(info.reads, info.updates);
  // Whole tiles and blocks of a list; whole rows of a grid, so that a stencil finds the row above.
  constexpr Index list_stretch = 2048;
  constexpr Index longest_stretch = 65536;
  const Index width = problem.shape().is_grid() ? problem.shape().width() : list_stretch;
  const Index stretch = std::min(round_up(list_stretch, width), longest_stretch);
  counted_records_ = std::min(stretch, problem.count());
  if (problem.count() >= 4 * stretch) {
    warm_records_ = stretch;
    first_ = problem.count() / 2 / stretch * stretch - stretch;
  }
  if (!info.reads_around || info.device_only) {
    return;
  }
  const Suspect suspect = Suspect::shared_step("on a plain array, the workload");
  const Bytes records(counted_records_ * info.record.bytes, HostMemory{});
  const Bytes results(counted_records_ * info.result.bytes, HostMemory{});
  for (Index part = warm_records_ == 0 ? 1 : 0; part < 2; ++part) {
    Tracer tracer(reads_[part]);
    const Index first = first_ + part * warm_records_;
    problem.generate(first, counted_records_, records.data());
    problem.run_reference(first, counted_records_, records.data(), results.data(), &tracer);
  }
  if (!reads_[1].empty()) {
    own_reads_ = merged(own_reads_needed(problem), info.updates);
  }
}

double TrafficModel::useful_bytes() const {
  const WorkloadInfo& info = problem_.info();
  const auto visited = static_cast<double>(problem_.visited());
  if (info.useful_bytes_per_record) {
    return visited * *info.useful_bytes_per_record;
  }
  const Index record_bytes = bytes_of(info.record, info.reads) +
                             bytes_of(info.record, info.updates) + bytes_of(info.record, stored_) +
                             info.result.bytes;
  return visited * static_cast<double>(record_bytes) + static_cast<double>(problem_.array_bytes());
}

Traffic TrafficModel::of(const LayoutInfo& layout, const Mapping& mapping) const {
  if (!known_.contains(&layout)) {
    known_[&layout] = model(mapping);
  }
  return known_[&layout];
}

Traffic TrafficModel::model(const Mapping& mapping) const {
  const WorkloadInfo& info = problem_.info();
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
      for (const Read& read : with_others ? std::span(reads_[part]) : std::span<const Read>{}) {
        for (Index k = 0; k < (read.columns == 0 ? info.reads.size() : read.columns); ++k) {
          sectors.read(read.columns == 0 ? info.reads[k] : read.first_column + k, read.index);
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
    const Sectors::Totals once = simulate(merged(info.reads, info.updates), false);
    if (launch.read_bytes > once.read_bytes) {
      const double missed = std::max(0.0, 1 - static_cast<double>(l2_bytes_) / once.held_bytes);
      launch.read_bytes = std::lerp(once.read_bytes, launch.read_bytes, missed);
      launch.held_bytes = once.held_bytes;
    }
  }
  const auto beside =
      static_cast<double>(problem_.array_bytes() + problem_.visited() * info.result.bytes);
  return {launch.read_bytes + launch.written_bytes + beside, launch.held_bytes + beside};
}

}  // namespace layoutbench::detail
