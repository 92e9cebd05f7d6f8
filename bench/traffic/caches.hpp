#pragma once

#include <unordered_map>

#include "bench/traffic/counts.hpp"
#include "bench/traffic/sample.hpp"
#include "bench/traffic/sectors.hpp"

namespace layoutbench::detail {

/// Follows requests down to DRAM. L1 keeps what a block has loaded lately, and passes stores and
/// atomics on. L2 keeps what a stretch has touched.
class Caches {
 public:
  explicit Caches(const Machine& machine);

  /// Bundles come in the order of their sample. It sorts the lanes' addresses. One that
  /// spans several parts of memory is counted as a request in only one.
  void add(const Bundle& bundle, std::span<Index> addresses, Index bytes, const Scale& scale,
           bool counted = true);
  /// No more than `part_bytes` are read, or written, for the first time.
  [[nodiscard]] PartCounts finish(Index part_bytes, Index launched_warps);

 private:
  struct Line : LineState {
    std::uint32_t block = 0;
    /// A bit for each sector that `block` has loaded.
    unsigned in_l1 = 0;
    std::uint32_t last_turn[line_sectors]{};
    const Scale* reader = nullptr;
    const Scale* writer = nullptr;
  };

  struct Flow {
    double bytes = 0;
    double first_bytes = 0;
    /// The `Scale`'s two reaches, each summed with the bytes as its weight.
    double reach = 0;
    double reach_at_once = 0;

    void add(const Scale& scale, Index moved_bytes);
  };

  void touch(const Bundle& bundle, Index line, const std::uint32_t (&bytes)[line_sectors],
             const Scale& scale);
  void collide(std::span<const Index> addresses, double weight);
  void end_stretch();

  Multiprocessors multiprocessors_;
  Index fetch_sectors_;
  Index stretch_ = 0;
  std::unordered_map<Index, Line> lines_;
  Counts counts_;
  Reuse loads_;
  Flow read_;
  Flow written_;
};

}  // namespace layoutbench::detail
