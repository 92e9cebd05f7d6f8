#pragma once

// What the recorder shares with the function that it patches into kernels.

#include <cstdint>

namespace layoutbench::detail {

/// Bytes of global memory.
struct AddressRange {
  std::uint64_t start;
  std::uint64_t end;
};

/// One instruction of one warp.
struct RawRequest {
  /// The warp's number in the whole grid.
  std::uint64_t warp;
  std::uint32_t lanes;
  std::uint16_t bytes;
  /// 0 loads, 1 stores, 2 is atomic.
  std::uint16_t operation;
  /// Set for the active lanes.
  std::uint64_t addresses[32];
};

/// What to do in one launch: to count all its accesses, or to keep those of some warps.
struct RecordingPlan {
  static constexpr unsigned most_stretches = 8;
  /// Blocks count in so many copies of the totals, so that they seldom wait for each other.
  static constexpr unsigned copies = 32;

  /// The counters, or null when a sample is taken. Each copy of them has the bytes of each
  /// operation in each range, the same for all other memory, and then the number of requests.
  unsigned long long* totals;
  /// In rising order.
  const AddressRange* ranges;
  std::uint32_t range_count;

  /// Requests that asked for a place, and the places.
  std::uint32_t asked;
  std::uint32_t capacity;
  RawRequest* requests;
  std::uint64_t stretch_warps;
  std::uint64_t first_warps[most_stretches];
};

}  // namespace layoutbench::detail
