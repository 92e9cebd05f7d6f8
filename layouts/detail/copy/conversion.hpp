#pragma once

// The tables that drive the conversion kernel. An entry covers several columns where they are
// evenly spaced: reading an entry costs more than moving a column of a small tile, and a launch
// takes longer with every kilobyte of tables.

#include <layoutbench/layouts/detail/address/position.hpp>
#include <layoutbench/layouts/detail/copy/shares.hpp>

namespace layoutbench::detail {

/// With fewer records, a plane of single bytes would not fill a 16-byte chunk.
inline constexpr Index convert_min_records = 16;

/// The most columns that one launch takes.
inline constexpr Index convert_max_columns = 256;

/// A divider for the chunks of a tile, which are so few that 32 bits do.
struct ChunkDivider {
  std::uint32_t reciprocal;

  /// By 0, every quotient is 0.
  static constexpr ChunkDivider by(Index divisor) {
    return {static_cast<std::uint32_t>(divisor == 0 ? 0 : divide_up(Index{1} << 31U, divisor))};
  }

  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE unsigned quotient(unsigned chunk) const {
#ifdef __CUDA_ARCH__
    return __umulhi(2 * chunk, reciprocal);
#else
    return static_cast<unsigned>(Index{chunk} * reciprocal >> 31U);
#endif
  }
};

/// One plane, or several evenly spaced planes of numbers of one size.
struct PlaneRun {
  std::byte* base;
  Index pitch_bytes;
  Index plane_step_bytes;
  std::uint32_t stride_bytes;
  /// By the 16-byte chunks of a row.
  ChunkDivider rows;
  /// By those of a record, if `staged_stride` puts a spare one after each.
  ChunkDivider spares;
  std::uint16_t planes;
  /// Where their images start in shared memory, one after the other.
  std::uint16_t image_bytes;
  /// The chunks of a tile. Chunk `c` belongs to the plane `c >> plane_bits`.
  std::uint16_t items;
  std::uint16_t plane_bits;
};

template <unsigned Capacity>
struct ConvertSide {
  Divider rows;
  Index first;
  bool one_row;
  unsigned run_count;
  Shares shares;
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
  std::uint16_t word_bytes;
  /// Each is one word of two records, half a tile apart.
  std::uint16_t items;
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
  /// Of all moves together.
  unsigned words;
  Shares move_shares;
  ConvertSide<Capacity> from;
  ConvertSide<Capacity> to;
  ConvertMove moves[Capacity];
};

template <unsigned Capacity>
LAYOUTBENCH_DETAIL_INLINE Position position_of(const ConvertSide<Capacity>& side, Index record) {
  const Index index = side.first + record;
  return side.one_row ? Position{index, 0, index} : side.rows.split(index);
}

/// Where one end of a move has one of its words for one record.
template <unsigned Capacity>
LAYOUTBENCH_DETAIL_INLINE std::byte* word_address(const ConvertSide<Capacity>& side,
                                                  const ConvertEnd& end, Index record,
                                                  unsigned word, unsigned word_bytes) {
  const Position at = position_of(side, record);
  const PlaneRun& run = side.runs[end.run];
  const unsigned plane = end.plane + (end.across ? word : 0);
  const unsigned in_record = end.offset_bytes + (end.across ? 0 : word * word_bytes);
  return run.base + (plane * run.plane_step_bytes + at.row * run.pitch_bytes +
                     at.column * run.stride_bytes + in_record);
}

}  // namespace layoutbench::detail
