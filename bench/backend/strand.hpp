#pragma once

#include <layoutbench/layouts/detail/basics.hpp>

namespace layoutbench::detail {

/// The same run of bytes in each of `count` records of a layout, and room to keep them side by
/// side.
struct Strand {
  std::byte* start;
  std::byte* packed;
  Index bytes;
  Index count;
  Index stride_bytes;
  Index row_records;
  Index pitch_bytes;
  /// The strand holds the first `taken` records of every `period`.
  Index taken;
  Index period;

  [[nodiscard]] LAYOUTBENCH_HD Index record(Index k) const {
    return taken == period ? k : k / taken * period + k % taken;
  }

  [[nodiscard]] LAYOUTBENCH_HD std::byte* address(Index k) const {
    const Index index = record(k);
    return start + index / row_records * pitch_bytes + index % row_records * stride_bytes;
  }
};

enum class Packing { pack, unpack };

}  // namespace layoutbench::detail
