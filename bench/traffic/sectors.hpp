#pragma once

// How bytes move between L2 and DRAM. A read brings in a whole fetch. A write dirties its 32-byte
// sector, which has to be read first unless all its bytes get written.

#include <bit>
#include <layoutbench/layouts/detail/address/mapping.hpp>
#include <unordered_map>

namespace layoutbench::detail {

inline constexpr Index line_sectors = line_bytes / sector_bytes;

/// What has been read and written of one 128-byte line.
struct LineState {
  /// A bit for each sector.
  unsigned fetched = 0;
  /// A bit for each byte.
  std::uint32_t dirty[line_sectors]{};

  void read(Index sector, Index fetch_sectors) {
    fetched |= ((1U << fetch_sectors) - 1) << (sector - sector % fetch_sectors);
  }

  [[nodiscard]] Index fetched_bytes() const { return std::popcount(fetched) * sector_bytes; }
  [[nodiscard]] bool is_only_written(Index sector) const {
    return dirty[sector] != 0 && (fetched >> sector & 1U) == 0;
  }
  /// Whether the sector is read only because a write leaves some of its bytes as they were.
  [[nodiscard]] bool is_read_to_fill(Index sector) const {
    return is_only_written(sector) && dirty[sector] != ~std::uint32_t{0};
  }
};

/// Calls `visit(line, sector in that line, a bit for each byte there)` for a run of bytes.
template <class Visit>
void each_sector(Index address, Index bytes, Visit visit) {
  for (Index byte = address, run = 0; byte < address + bytes; byte += run) {
    run = std::min(address + bytes - byte, sector_bytes - byte % sector_bytes);
    visit(byte / line_bytes, byte / sector_bytes % line_sectors,
          static_cast<std::uint32_t>(((Index{1} << run) - 1) << (byte % sector_bytes)));
  }
}

/// An L2 that never forgets, over the addresses of a mapping.
class Sectors {
 public:
  Sectors(const Mapping& mapping, Index fetch_bytes)
      : mapping_(mapping), fetch_bytes_(fetch_bytes) {}

  void read(Index column, Index index) {
    const Index start = address(column, index);
    const Index end = round_up(start + mapping_.record.columns[column].bytes, fetch_bytes_);
    const Index step = std::min(fetch_bytes_, line_bytes);
    for (Index byte = start - start % fetch_bytes_; byte < end; byte += step) {
      lines_[byte / line_bytes].read(byte / sector_bytes % line_sectors, step / sector_bytes);
    }
  }

  void write(Index column, Index index) {
    each_sector(address(column, index), mapping_.record.columns[column].bytes,
                [&](Index line, Index sector, std::uint32_t bytes) {
                  lines_[line].dirty[sector] |= bytes;
                });
  }

  struct Totals {
    double read_bytes;
    double written_bytes;
    double held_bytes;
  };

  [[nodiscard]] Totals totals() const {
    Index read = 0;
    Index written = 0;
    Index held = 0;
    for (const auto& [number, line] : lines_) {
      read += line.fetched_bytes();
      held += line.fetched_bytes();
      for (Index s = 0; s < line_sectors; ++s) {
        read += line.is_read_to_fill(s) ? sector_bytes : 0;
        written += line.dirty[s] != 0 ? sector_bytes : 0;
        held += line.is_only_written(s) ? sector_bytes : 0;
      }
    }
    return {static_cast<double>(read), static_cast<double>(written), static_cast<double>(held)};
  }

 private:
  [[nodiscard]] Index address(Index column, Index index) const {
    return reinterpret_cast<std::uintptr_t>(mapping_.address(column, index));
  }

  const Mapping& mapping_;
  Index fetch_bytes_;
  std::unordered_map<Index, LineState> lines_;
};

}  // namespace layoutbench::detail
