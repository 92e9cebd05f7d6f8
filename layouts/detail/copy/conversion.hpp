#pragma once

// The tables that drive the conversion kernel.

#include <layoutbench/layouts/detail/address/position.hpp>

namespace layoutbench::detail {

/// With fewer records, a plane of single bytes would not fill a 16-byte chunk.
inline constexpr Index convert_min_records = 16;

inline constexpr unsigned convert_threads = 256;

struct ConvertPlane {
  std::byte* base;
  Index pitch_bytes;
  std::uint32_t stride_bytes;
  /// Where its image starts in shared memory.
  std::uint16_t image_bytes;
  /// 16-byte chunks in a record, if `staged_stride` puts a spare one after each; otherwise 0.
  std::uint16_t padded_chunks;
};

template <unsigned Capacity>
struct ConvertSide {
  Divider rows;
  Index first;
  bool one_row;
  unsigned plane_count;
  /// log2 of the threads that share a plane.
  unsigned lane_bits;
  ConvertPlane planes[Capacity];
};

/// A column's place on one side: in its plane, and in shared memory.
struct ConvertEnd {
  std::uint32_t offset_bytes;
  std::uint16_t plane;
  std::uint16_t image_bytes;
  std::uint16_t image_stride_bytes;
};

struct ConvertMove {
  ConvertEnd from;
  ConvertEnd to;
  std::uint32_t bytes;
  std::uint32_t word_bytes;
};

/// What the image of the destination holds before the columns move in.
enum class Backdrop { nothing, zeros, destination };

template <unsigned Capacity>
struct Conversion {
  Index count;
  unsigned tile_records;
  /// False where alignment or size rules the tiles out, and records move word by word.
  bool staged;
  Backdrop backdrop;
  unsigned move_count;
  unsigned move_lane_bits;
  ConvertSide<Capacity> from;
  ConvertSide<Capacity> to;
  ConvertMove moves[Capacity];
};

}  // namespace layoutbench::detail
