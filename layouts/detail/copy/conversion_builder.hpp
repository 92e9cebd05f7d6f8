#pragma once

#include <bit>
#include <layoutbench/layouts/detail/copy/conversion.hpp>
#include <layoutbench/layouts/detail/copy/host_copy.hpp>

namespace layoutbench::detail {

/// Fills the tables for a copy of `count` records, with as many of the selected columns as fit.
template <unsigned Capacity>
class ConversionBuilder {
 public:
  ConversionBuilder(Window from, Window to, Index count, std::span<const Index> selected) {
    job_.count = count;
    Entered source = start_side(job_.from, from);
    Entered target = start_side(job_.to, to);
    for (; columns_ < selected.size() && has_room(); ++columns_) {
      const Index column = selected[columns_];
      const Index bytes = from.mapping.record.columns[column].bytes;
      Index alignment = bytes | sizeof(std::uint64_t);
      const ConvertEnd from_end = add_end(job_.from, source, column, alignment);
      const ConvertEnd to_end = add_end(job_.to, target, column, alignment);
      add_move(from_end, to_end, bytes, widest_word(alignment));
    }
    choose_backdrop(to.mapping, selected.first(columns_));
    choose_tile();
  }

  /// How many it took.
  [[nodiscard]] Index columns() const { return columns_; }
  [[nodiscard]] const Conversion<Capacity>& job() const { return job_; }
  [[nodiscard]] Index shared_bytes() const { return shared_bytes_; }

 private:
  using Side = ConvertSide<Capacity>;

  /// Where each plane of a mapping is in the table, once it has been entered.
  struct Entered {
    struct Place {
      bool known;
      std::uint8_t plane;
      std::uint16_t run;
    };

    const Mapping& mapping;
    Index first_in_row;
    std::vector<Place> places;
  };

  [[nodiscard]] bool has_room() const {
    return columns_ < convert_max_columns && job_.move_count < Capacity &&
           job_.from.run_count < Capacity && job_.to.run_count < Capacity;
  }

  static Entered start_side(Side& side, Window window) {
    const Mapping& mapping = window.mapping;
    side.rows = Divider::by(mapping.row_records);
    side.first = window.first;
    side.one_row = mapping.rows() == 1;
    return {mapping, window.first % mapping.row_records,
            std::vector<typename Entered::Place>(mapping.planes.size())};
  }

  /// Enters the column's plane unless it is there, and ors into `alignment` all that an address of
  /// the column is made of.
  ConvertEnd add_end(Side& side, Entered& entered, Index column, Index& alignment) {
    const Mapping& mapping = entered.mapping;
    const Slot& slot = mapping.slots[column];
    const Plane& plane = mapping.planes[slot.plane];
    std::byte* const base = mapping.row_start(plane, 0);
    const Index pitch_bytes = side.one_row ? 0 : mapping.regions[plane.region].pitch_bytes;
    const Index row_bytes = side.one_row ? 0 : mapping.row_records * plane.stride_bytes;
    const Index row_alignment = reinterpret_cast<std::uintptr_t>(base) | pitch_bytes;
    const Index start_bytes = entered.first_in_row * plane.stride_bytes;
    tile_alignment_ |= row_alignment | row_bytes | start_bytes;
    alignment |= row_alignment | plane.stride_bytes | slot.offset_bytes;

    auto& place = entered.places[slot.plane];
    if (!place.known) {
      add_plane(side, base, pitch_bytes, static_cast<std::uint32_t>(plane.stride_bytes));
      place.known = true;
      place.run = static_cast<std::uint16_t>(side.run_count - 1);
      place.plane = static_cast<std::uint8_t>(side.runs[place.run].planes - 1);
    }
    return {static_cast<std::uint32_t>(slot.offset_bytes), place.run, place.plane, false, 0, 0, 0};
  }

  static void add_plane(Side& side, std::byte* base, Index pitch_bytes,
                        std::uint32_t stride_bytes) {
    if (side.run_count > 0 && widest_word(stride_bytes) == stride_bytes) {
      PlaneRun& last = side.runs[side.run_count - 1];
      const Index distance =
          reinterpret_cast<std::uintptr_t>(base) - reinterpret_cast<std::uintptr_t>(last.base);
      const Index step = last.planes == 1 ? distance : last.plane_step_bytes;
      if (last.stride_bytes == stride_bytes && last.pitch_bytes == pitch_bytes &&
          distance == last.planes * step) {
        last.plane_step_bytes = step;
        ++last.planes;
        return;
      }
    }
    side.runs[side.run_count++] = {base, pitch_bytes, 0, stride_bytes, {}, {}, 1, 0, 0, 0};
  }

  /// Whether `next` is where the move's next word would be. A second word may go either way.
  static bool continues(const ConvertMove& move, const ConvertEnd& end, const ConvertEnd& next) {
    const bool across = move.words == 1 ? next.plane != end.plane : end.across;
    return next.run == end.run && next.plane == end.plane + (across ? move.words : 0) &&
           next.offset_bytes == end.offset_bytes + (across ? 0 : move.words * move.word_bytes);
  }

  void add_move(const ConvertEnd& from, const ConvertEnd& to, Index bytes, Index word_bytes) {
    const auto words = static_cast<std::uint32_t>(bytes >> std::countr_zero(word_bytes));
    job_.words += words;
    if (job_.move_count > 0 && words == 1) {
      ConvertMove& last = job_.moves[job_.move_count - 1];
      if (last.word_bytes == word_bytes && continues(last, last.from, from) &&
          continues(last, last.to, to)) {
        last.from.across = from.plane != last.from.plane;
        last.to.across = to.plane != last.to.plane;
        ++last.words;
        return;
      }
    }
    job_.moves[job_.move_count++] = {from, to, words, static_cast<std::uint16_t>(word_bytes), 0};
  }

  /// Destination planes are written whole, so what the moves do not cover must come from elsewhere.
  void choose_backdrop(const Mapping& to, std::span<const Index> selected) {
    std::vector<Index> kept_columns(to.planes.size());
    for (const Slot& slot : to.slots) {
      ++kept_columns[slot.plane];
    }
    Index uncovered_bytes = 0;
    for (const PlaneRun& run : std::span(job_.to.runs, job_.to.run_count)) {
      uncovered_bytes += Index{run.planes} * run.stride_bytes;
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
      for (const PlaneRun& run : std::span(side->runs, side->run_count)) {
        record_bytes += run.planes * staged_stride(run.stride_bytes);
      }
    }
    job_.staged = tile_alignment_ % vector_bytes == 0 &&
                  record_bytes * convert_min_records <= shared_limit_bytes;
    if (!job_.staged) {
      job_.tile_records = convert_threads;
      return;
    }
    // As large as can be, since a thread reads the tables once for each tile.
    const Index tile = std::bit_floor(shared_limit_bytes / record_bytes);
    job_.tile_records = static_cast<unsigned>(tile);
    place_images(job_.from);
    place_images(job_.to);
    const std::span moves(job_.moves, job_.move_count);
    for (ConvertMove& move : moves) {
      place_end(job_.from, move.from, move.word_bytes);
      place_end(job_.to, move.to, move.word_bytes);
      move.items = static_cast<std::uint16_t>(move.words * tile / 2);
    }
    share_out(moves, job_.move_shares);
  }

  void place_images(Side& side) {
    const std::span runs(side.runs, side.run_count);
    for (PlaneRun& run : runs) {
      const Index image_stride = staged_stride(run.stride_bytes);
      const Index plane_chunks = Index{job_.tile_records} * run.stride_bytes / vector_bytes;
      run.rows = ChunkDivider::by(side.rows.divisor * run.stride_bytes / vector_bytes);
      run.spares =
          ChunkDivider::by(image_stride == run.stride_bytes ? 0 : run.stride_bytes / vector_bytes);
      run.image_bytes = static_cast<std::uint16_t>(shared_bytes_);
      run.items = static_cast<std::uint16_t>(run.planes * plane_chunks);
      run.plane_bits = static_cast<std::uint16_t>(std::bit_width(plane_chunks - 1));
      shared_bytes_ += image_stride * job_.tile_records * run.planes;
    }
    share_out(runs, side.shares);
  }

  void place_end(const Side& side, ConvertEnd& end, Index word_bytes) const {
    const PlaneRun& run = side.runs[end.run];
    const Index plane_bytes = job_.tile_records * staged_stride(run.stride_bytes);
    end.image_bytes =
        static_cast<std::uint16_t>(run.image_bytes + end.plane * plane_bytes + end.offset_bytes);
    end.image_word_step_bytes = static_cast<std::uint16_t>(end.across ? plane_bytes : word_bytes);
    end.image_stride_bytes = static_cast<std::uint16_t>(staged_stride(run.stride_bytes));
  }

  Index columns_ = 0;
  /// All that the start of a tile or a row in any plane is made of.
  Index tile_alignment_ = 0;
  Conversion<Capacity> job_{};
  Index shared_bytes_ = 0;
};

}  // namespace layoutbench::detail
