#pragma once

#include "bench/traffic/reuse.hpp"
#include "bench/traffic/trace.hpp"

namespace layoutbench::detail {

/// The traffic of whole launches, scaled up from the sample that a model follows.
struct Counts {
  /// For each `Operation`: instructions of a warp, and the 32-byte sectors that they touch in L1.
  double requests[operations]{};
  double sectors[operations]{};
  /// The 128-byte lines that requests touch.
  double lines = 0;
  double l2_bytes = 0;
  double dram_bytes = 0;
  /// What L2 would have to hold so that no byte moves twice.
  double footprint_bytes = 0;
  /// Atomics of single lanes; those whose address an earlier lane of the request has too; and those
  /// for which only the sector is the same.
  double atomics = 0;
  double same_address = 0;
  double same_sector = 0;
  /// What L1, L2 and DRAM would each need at their peak rate.
  double l1_seconds = 0;
  double l2_seconds = 0;
  double dram_seconds = 0;
  /// One figure by which to rank layouts. It is no forecast of the time.
  double cost_seconds = 0;

  void add(const Counts& more, double times = 1) {
    for (Index op = 0; op < operations; ++op) {
      requests[op] += times * more.requests[op];
      sectors[op] += times * more.sectors[op];
    }
    for (const auto field :
         {&Counts::lines, &Counts::l2_bytes, &Counts::dram_bytes, &Counts::footprint_bytes,
          &Counts::atomics, &Counts::same_address, &Counts::same_sector, &Counts::l1_seconds,
          &Counts::l2_seconds, &Counts::dram_seconds, &Counts::cost_seconds}) {
      this->*field += times * more.*field;
    }
  }
};

/// The share of random accesses to `held_bytes` of data that miss L2.
inline double missed_share(double held_bytes, Index l2_bytes) {
  const auto room = static_cast<double>(l2_bytes);
  return held_bytes > room ? 1 - room / held_bytes : 0;
}

/// Bytes that DRAM moves once more if L2 has lost them, and what it would have to hold to spare
/// that.
struct Spill {
  double again_bytes = 0;
  double held_bytes = 0;

  void add(const Spill& more) {
    again_bytes += more.again_bytes;
    held_bytes += more.held_bytes;
  }

  [[nodiscard]] double bytes(Index l2_bytes) const {
    return again_bytes * missed_share(held_bytes, l2_bytes);
  }
};

/// What one launch does in one part of memory. The bytes in `counts` move whatever the caches hold.
struct PartCounts {
  Counts counts;
  Reuse loads{};
  /// A wave is as many warps as the GPU runs at once.
  Spill between_waves{};
  Spill within_wave{};

  void add(const PartCounts& more) {
    counts.add(more.counts);
    loads.add(more.loads);
    between_waves.add(more.between_waves);
    within_wave.add(more.within_wave);
  }
};

}  // namespace layoutbench::detail
