#pragma once

#include <layoutbench/layouts/detail/address/mapping.hpp>
#include <unordered_map>
#include <unordered_set>

namespace layoutbench::detail {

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

}  // namespace layoutbench::detail
