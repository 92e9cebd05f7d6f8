#include "bench/traffic/declared.hpp"

#include <cmath>

#include "bench/check/declared_fields.hpp"

namespace layoutbench::detail {

DeclaredTraffic::DeclaredTraffic(RecordRunner& runner)
    : runner_(runner), problem_(runner.problem()), own_reads_(runner.declared().loaded()) {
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
  if (!runner.function().reads_around) {
    return;
  }
  const CrashScope crash_scope = CrashScope::shared_step(on_a_plain_array);
  for (Index part = warm_records_ == 0 ? 1 : 0; part < 2; ++part) {
    const Index first = first_ + part * warm_records_;
    static_cast<void>(runner.run(runner.inputs(first, counted_records_),
                                 {.first = first, .reads = &reads_[part]}));
  }
  if (!reads_[1].empty()) {
    own_reads_ = merged(own_reads_needed(runner), runner.declared().updates);
  }
}

Index DeclaredTraffic::bytes_beside() const {
  Index bytes = problem_.side_array_bytes();
  for (const Collection& results : problem_.collections().subspan(1)) {
    bytes += problem_.visited() * results.element().bytes;
  }
  return bytes;
}

double DeclaredTraffic::useful_bytes() const {
  if (const std::optional<double> each = runner_.function().useful_bytes) {
    return static_cast<double>(problem_.visited()) * *each;
  }
  const RecordInfo& record = runner_.type().record;
  const Index record_bytes =
      record.bytes_of(runner_.declared().loaded()) + record.bytes_of(runner_.declared().stored());
  return static_cast<double>(problem_.visited() * record_bytes + bytes_beside());
}

Sectors::Totals DeclaredTraffic::simulate(const Mapping& mapping, const Selection& own_reads,
                                          bool with_others) const {
  const Selection& reads = runner_.declared().reads;
  const Selection stored = runner_.declared().stored();
  Sectors sectors(mapping, problem_.backend().calibration.fetch_bytes);
  Sectors::Totals totals[2]{};
  for (Index part = warm_records_ == 0 ? 1 : 0; part < 2; ++part) {
    const Index first = first_ + part * warm_records_;
    for (Index index = first; index < first + counted_records_; ++index) {
      if (problem_.visits(index)) {
        std::ranges::for_each(own_reads, [&](Index c) { sectors.read(c, index); });
        std::ranges::for_each(stored, [&](Index c) { sectors.write(c, index); });
      }
    }
    for (const OtherRead& read :
         std::span(reads_[part]).first(with_others ? reads_[part].size() : 0)) {
      for (Index k = 0; k < (read.columns == 0 ? reads.size() : read.columns); ++k) {
        sectors.read(read.columns == 0 ? reads[k] : read.first_column + k, read.index);
      }
    }
    totals[part] = sectors.totals();
  }
  const double scale =
      static_cast<double>(problem_.count()) / static_cast<double>(counted_records_);
  return {scale * (totals[1].read_bytes - totals[0].read_bytes),
          scale * (totals[1].written_bytes - totals[0].written_bytes),
          scale * (totals[1].held_bytes - totals[0].held_bytes)};
}

std::vector<Counts> DeclaredTraffic::counts(std::span<const Placement> placements) {
  const Mapping& mapping = placements[0].mapping;
  Sectors::Totals launch = simulate(mapping, own_reads_, true);
  if (!reads_[1].empty()) {
    // Scattered reads fetch the same bytes again and again, except for those that L2 still holds.
    const Sectors::Totals once = simulate(mapping, runner_.declared().loaded(), false);
    if (launch.read_bytes > once.read_bytes) {
      const double missed = missed_share(once.held_bytes, problem_.backend().info().l2_bytes);
      launch.read_bytes = std::lerp(once.read_bytes, launch.read_bytes, missed);
      launch.held_bytes = once.held_bytes;
    }
  }
  const auto beside = static_cast<double>(bytes_beside());
  return {{.dram_bytes = launch.read_bytes + launch.written_bytes + beside,
           .footprint_bytes = launch.held_bytes + beside}};
}

}  // namespace layoutbench::detail
