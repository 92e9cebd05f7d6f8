#pragma once

// The tables that drive the conversion kernel. An entry covers several columns where they are
// evenly spaced: reading an entry costs more than moving a column of a small tile, and a launch
// takes longer with every kilobyte of tables.

#include <layoutbench/layouts/detail/address/position.hpp>

namespace layoutbench::detail {

/// With fewer records, a plane of single bytes would not fill a 16-byte chunk.
inline constexpr Index convert_min_records = 16;

inline constexpr unsigned convert_threads = 256;

/// One plane, or several evenly spaced planes of numbers of one size.
struct PlaneRun {
  std::byte* base;
  Index pitch_bytes;
  Index plane_step_bytes;
  std::uint32_t stride_bytes;
  std::uint32_t planes;
  /// Where its images start in shared memory, one after the other, and their 16-byte chunks.
  std::uint16_t image_bytes;
  std::uint16_t chunks;
  /// Chunk `c` belongs to the plane `c >> plane_bits`.
  std::uint16_t plane_bits;
  /// Chunks in a record, if `staged_stride` puts a spare one after each; otherwise 0.
  std::uint16_t padded_chunks;
};

template <unsigned Capacity>
struct ConvertSide {
  Divider rows;
  Index first;
  bool one_row;
  unsigned run_count;
  /// log2 of the threads that share a run.
  unsigned lane_bits;
  PlaneRun runs[Capacity];
};

/// Where the words of a move lie on one side: in a run of planes, and in shared memory.
struct ConvertEnd {
  std::uint32_t offset_bytes;
  std::uint16_t run;
  std::uint8_t plane;
  /// Whether each further word is in the next plane, rather than next in the same one.
  bool across;
  std::uint16_t image_bytes;
  std::uint16_t image_word_step_bytes;
  std::uint16_t image_stride_bytes;
};

/// The words of one column, or several columns of one word.
struct ConvertMove {
  ConvertEnd from;
  ConvertEnd to;
  std::uint32_t words;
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

template <unsigned Capacity>
LAYOUTBENCH_DETAIL_INLINE Position position_of(const ConvertSide<Capacity>& side, Index record) {
  const Index index = side.first + record;
  return side.one_row ? Position{index, 0, index} : side.rows.split(index);
}

struct SpacedWords {
  std::byte* first;
  Index step_bytes;
};

/// Where one end of a move lies in memory for one record.
template <unsigned Capacity>
LAYOUTBENCH_DETAIL_INLINE SpacedWords words_of(const ConvertSide<Capacity>& side,
                                               const ConvertEnd& end, Index word_bytes,
                                               Index record) {
  const Position at = position_of(side, record);
  const PlaneRun& run = side.runs[end.run];
  const Index in_plane = at.row * run.pitch_bytes + at.column * run.stride_bytes + end.offset_bytes;
  return {run.base + (end.plane * run.plane_step_bytes + in_plane),
          end.across ? run.plane_step_bytes : word_bytes};
}

}  // namespace layoutbench::detail
