#pragma once

#include <bit>
#include <layoutbench/layouts/detail/copy/conversion.hpp>
#include <layoutbench/layouts/detail/copy/host_copy.hpp>

namespace layoutbench::detail {

/// Fills the tables for a copy of the selected columns of `count` records.
template <unsigned Capacity>
class ConversionBuilder {
 public:
  ConversionBuilder(Window from, Window to, Index count, std::span<const Index> selected) {
    job_.count = count;
    job_.staged = true;
    for (const Index column : selected) {
      const Index bytes = from.mapping.record.columns[column].bytes;
      Index alignment = bytes | sizeof(std::uint64_t);
      ConvertMove& move = job_.moves[job_.move_count++];
      move.from = add_end(job_.from, from, column, alignment);
      move.to = add_end(job_.to, to, column, alignment);
      move.bytes = static_cast<std::uint32_t>(bytes);
      move.word_bytes = static_cast<std::uint32_t>(widest_word(alignment));
    }
    choose_backdrop(to.mapping, selected);
    choose_tile();
  }

  [[nodiscard]] const Conversion<Capacity>& job() const { return job_; }
  [[nodiscard]] Index shared_bytes() const { return shared_bytes_; }

 private:
  using Side = ConvertSide<Capacity>;

  /// Enters the column's plane unless it is there, and ors into `alignment` all that an address of
  /// the column is made of.
  ConvertEnd add_end(Side& side, Window window, Index column, Index& alignment) {
    const Mapping& mapping = window.mapping;
    const Plane& plane = mapping.plane_of(column);
    std::byte* const base = mapping.row_start(plane, 0);
    side.rows = Divider::by(mapping.row_records);
    side.first = window.first;
    side.one_row = mapping.rows() == 1;
    const Index pitch_bytes = side.one_row ? 0 : mapping.regions[plane.region].pitch_bytes;
    const Index row_bytes = side.one_row ? 0 : mapping.row_records * plane.stride_bytes;
    const Index row_alignment = reinterpret_cast<std::uintptr_t>(base) | pitch_bytes;
    const Index start_bytes = window.first % mapping.row_records * plane.stride_bytes;
    job_.staged &= (row_alignment | row_bytes | start_bytes) % vector_bytes == 0;
    alignment |= row_alignment | plane.stride_bytes | mapping.slots[column].offset_bytes;

    std::uint16_t p = 0;
    while (p < side.plane_count && side.planes[p].base != base) {
      ++p;
    }
    if (p == side.plane_count) {
      side.planes[side.plane_count++] = {base, pitch_bytes,
                                         static_cast<std::uint32_t>(plane.stride_bytes), 0, 0};
    }
    return {static_cast<std::uint32_t>(mapping.slots[column].offset_bytes), p, 0, 0};
  }

  /// Destination planes are written whole, so what the moves do not cover must come from elsewhere.
  void choose_backdrop(const Mapping& to, std::span<const Index> selected) {
    std::vector<Index> kept_columns(to.planes.size());
    for (const Slot& slot : to.slots) {
      ++kept_columns[slot.plane];
    }
    Index uncovered_bytes = 0;
    for (unsigned p = 0; p < job_.to.plane_count; ++p) {
      uncovered_bytes += job_.to.planes[p].stride_bytes;
    }
    for (const Index column : selected) {
      --kept_columns[to.slots[column].plane];
      uncovered_bytes -= to.record.columns[column].bytes;
    }
    job_.backdrop = uncovered_bytes > 0 ? Backdrop::zeros : Backdrop::nothing;
    for (const Index column : selected) {
      if (kept_columns[to.slots[column].plane] > 0) {
        job_.backdrop = Backdrop::destination;
      }
    }
  }

  void choose_tile() {
    Index record_bytes = 0;
    for (const Side* side : {&job_.from, &job_.to}) {
      for (unsigned p = 0; p < side->plane_count; ++p) {
        record_bytes += staged_stride(side->planes[p].stride_bytes);
      }
    }
    job_.staged &= record_bytes * convert_min_records <= shared_limit_bytes;
    if (!job_.staged) {
      job_.tile_records = convert_threads;
      return;
    }
    // As large as can be, since a thread reads the tables once for each tile.
    const Index tile = std::bit_floor(shared_limit_bytes / record_bytes);
    job_.tile_records = static_cast<unsigned>(tile);
    place_images(job_.from);
    place_images(job_.to);
    for (unsigned m = 0; m < job_.move_count; ++m) {
      place_end(job_.from, job_.moves[m].from);
      place_end(job_.to, job_.moves[m].to);
    }
    job_.move_lane_bits = lane_bits(tile / 2, job_.move_count);
  }

  /// Threads for each of `tasks` tasks with `items` items: a warp if there are tasks enough to go
  /// round, since a thread then reads a table entry for many items; otherwise all that have work.
  static unsigned lane_bits(Index items, Index tasks) {
    const Index most = tasks >= convert_threads / warp_threads ? warp_threads : convert_threads;
    return static_cast<unsigned>(std::countr_zero(std::bit_floor(std::min(items, most))));
  }

  void place_images(Side& side) {
    Index most_chunks = 1;
    for (unsigned p = 0; p < side.plane_count; ++p) {
      ConvertPlane& plane = side.planes[p];
      plane.image_bytes = static_cast<std::uint16_t>(shared_bytes_);
      if (staged_stride(plane.stride_bytes) != plane.stride_bytes) {
        plane.padded_chunks = static_cast<std::uint16_t>(plane.stride_bytes / vector_bytes);
      }
      shared_bytes_ += job_.tile_records * staged_stride(plane.stride_bytes);
      most_chunks = std::max(most_chunks, job_.tile_records * plane.stride_bytes / vector_bytes);
    }
    side.lane_bits = lane_bits(most_chunks, side.plane_count);
  }

  static void place_end(const Side& side, ConvertEnd& end) {
    const ConvertPlane& plane = side.planes[end.plane];
    end.image_bytes = static_cast<std::uint16_t>(plane.image_bytes + end.offset_bytes);
    end.image_stride_bytes = static_cast<std::uint16_t>(staged_stride(plane.stride_bytes));
  }

  Conversion<Capacity> job_{};
  Index shared_bytes_ = 0;
};

}  // namespace layoutbench::detail
