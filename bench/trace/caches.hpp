#pragma once

#include <unordered_map>

#include "bench/trace/counts.hpp"
#include "bench/trace/sample.hpp"

namespace layoutbench::detail {

inline constexpr Index line_bytes = 128;

/// Follows requests down to DRAM. L1 keeps what a block has loaded, and passes stores and atomics
/// on. L2 keeps what a stretch has touched. A read brings in a whole fetch; a write dirties its
/// sector, which has to be read first unless all its bytes get written.
class Caches {
 public:
  explicit Caches(Index fetch_bytes);

  /// Requests come stretch by stretch and block by block. It sorts the lanes' addresses. One that
  /// spans several parts of memory is counted as a request in only one.
  void add(const Request& request, std::span<Index> addresses, Index bytes, const Scale& scale,
           bool counted = true);
  /// No more than `part_bytes` are read, or written, for the first time.
  [[nodiscard]] PartCounts finish(Index part_bytes);

 private:
  static constexpr Index line_sectors = line_bytes / sector_bytes;

  struct Line {
    /// A bit for each sector: in the L1 of `block`, and in L2.
    std::uint32_t block = 0;
    unsigned in_l1 = 0;
    unsigned fetched = 0;
    /// A bit for each byte.
    std::uint32_t dirty[line_sectors]{};
    const Scale* reader = nullptr;
    const Scale* writer = nullptr;
  };

  struct Flow {
    double bytes = 0;
    double first_bytes = 0;
    /// Summed over `bytes`.
    double reach = 0;

    void add(const Scale& scale, Index moved_bytes);
  };

  void touch(const Request& request, Index line, const std::uint32_t (&bytes)[line_sectors],
             const Scale& scale);
  void collide(std::span<const Index> addresses, double weight);
  void end_stretch();

  Index fetch_sectors_;
  Index stretch_ = 0;
  std::unordered_map<Index, Line> lines_;
  Counts counts_;
  Flow read_;
  Flow written_;
};

}  // namespace layoutbench::detail
