#pragma once

// The table for a copy between an array of structs and arrays of its parts, whatever their mix of
// sizes. Only the structs are staged in shared memory. Each thread moves whole 16-byte chunks of
// the other arrays, and reads one entry for each, so its work does not grow with the number of
// arrays.

#include <algorithm>
#include <layoutbench/layouts/detail/copy/conversion.hpp>
#include <layoutbench/layouts/detail/copy/host_copy.hpp>

namespace layoutbench::detail {

/// Of the structs. The table then stays under the limit for a kernel's argument.
inline constexpr Index transpose_max_bytes = 1536;

/// An array of `bytes`-byte parts of the struct has as many strips. All strips are equally long.
struct alignas(vector_bytes) Strip {
  std::byte* base;
  std::uint32_t pitch_bytes;
  /// Of the part, in the struct.
  std::uint16_t offset_bytes;
  std::uint8_t bytes;
  /// Among the strips of its array.
  std::uint8_t number;
};

/// One chunk of an array.
struct StripChunk {
  std::byte* address;
  /// Of its first word, in shared memory and within the part.
  unsigned image_bytes;
  unsigned in_part_bytes;
  /// Under 16 where the records end.
  int used_bytes;
};

struct Transposition {
  std::byte* structs;
  Index count;
  Divider rows;
  Index first;
  bool one_row;
  bool to_structs;
  Backdrop backdrop;
  unsigned struct_bytes;
  /// A strip has a chunk for each 16 records of a tile.
  unsigned strip_chunks;
  ChunkDivider by_strip;
  /// In shared memory, 16 structs take an odd number of chunks, so that a warp meets many banks.
  /// This divides by their own chunks if a spare one follows.
  ChunkDivider spares;
  unsigned strip_count;
  Strip strips[transpose_max_bytes];

  [[nodiscard]] LAYOUTBENCH_HD unsigned tile_records() const { return strip_chunks * 16; }
  [[nodiscard]] Index shared_bytes() const { return Index{tile_records()} * (struct_bytes | 1U); }

  [[nodiscard]] LAYOUTBENCH_HD unsigned word_bytes(const Strip& strip) const {
    return static_cast<unsigned>(
        alignment_of(strip.offset_bytes | strip.bytes | struct_bytes | 8U));
  }

  /// Chunk `item` of all strips, in the tile of `records` from `start` on.
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE StripChunk locate(const Strip& strip, unsigned item,
                                                            Index start, unsigned records) const {
    const unsigned at = (item + (strip.number - by_strip.quotient(item)) * strip_chunks) * 16;
    const unsigned record = at / strip.bytes;
    const unsigned in_part = at - record * strip.bytes;
    const Index index = first + start + record;
    const Position place = one_row ? Position{index, 0, index} : rows.split(index);
    const unsigned spare_bytes = struct_bytes % 2 == 0 ? record / 16 * 16 : 0;
    return {strip.base + (place.row * strip.pitch_bytes + place.column * strip.bytes + in_part),
            record * struct_bytes + spare_bytes + strip.offset_bytes + in_part, in_part,
            static_cast<int>(records * strip.bytes) - static_cast<int>(at)};
  }
};

/// Enters the strips of each plane of `parts` that has a selected column. False unless each such
/// plane is aligned, and is a stretch of the struct with nothing but selected columns in it.
inline bool enter_strips(Transposition& job, const Mapping& structs, const Mapping& parts,
                         const Selection& selected) {
  struct Stretch {
    Index offset_bytes;
    Index bytes;
  };
  std::vector<Stretch> stretches(parts.planes.size());
  for (const Index c : selected) {
    Stretch& stretch = stretches[parts.slots[c].plane];
    const Index offset_bytes = structs.slots[c].offset_bytes - parts.slots[c].offset_bytes;
    if (stretch.bytes > 0 && stretch.offset_bytes != offset_bytes) {
      return false;
    }
    stretch = {offset_bytes, stretch.bytes + parts.record.columns[c].bytes};
  }
  for (Index p = 0; p < stretches.size(); ++p) {
    const auto [offset_bytes, bytes] = stretches[p];
    const Plane& plane = parts.planes[p];
    std::byte* const base = parts.row_start(plane, 0);
    const Index pitch_bytes = job.one_row ? 0 : parts.regions[plane.region].pitch_bytes;
    const Index alignment = reinterpret_cast<std::uintptr_t>(base) | pitch_bytes |
                            job.first * bytes | (job.one_row ? 0 : parts.row_records * bytes);
    if (bytes > 0 && (bytes != plane.stride_bytes || bytes > UINT8_MAX ||
                      pitch_bytes > UINT32_MAX || alignment % vector_bytes != 0)) {
      return false;
    }
    for (Index number = 0; number < bytes; ++number) {
      job.strips[job.strip_count++] = {
          base, static_cast<std::uint32_t>(pitch_bytes), static_cast<std::uint16_t>(offset_bytes),
          static_cast<std::uint8_t>(bytes), static_cast<std::uint8_t>(number)};
    }
  }
  // So that the lanes of a warp take the same branch.
  std::stable_sort(job.strips, job.strips + job.strip_count, [&](const Strip& a, const Strip& b) {
    return 2 * job.word_bytes(a) + (a.bytes == job.word_bytes(a)) <
           2 * job.word_bytes(b) + (b.bytes == job.word_bytes(b));
  });
  return true;
}

/// Fills `job` if the copy is such a one. A block may have `most_shared_bytes`.
inline bool plan_transposition(Transposition& job, Window from, Window to, Index count,
                               const Selection& selected, Index most_shared_bytes) {
  job.to_structs = to.mapping.planes.size() == 1;
  const Window structs = job.to_structs ? to : from;
  const Window parts = job.to_structs ? from : to;
  const Plane& plane = structs.mapping.planes[0];
  job.structs = structs.mapping.row_start(plane, 0) + structs.first * plane.stride_bytes;
  if (structs.mapping.planes.size() != 1 || structs.mapping.rows() != 1 ||
      plane.stride_bytes > transpose_max_bytes ||
      reinterpret_cast<std::uintptr_t>(job.structs) % vector_bytes != 0) {
    return false;
  }
  job.count = count;
  job.rows = Divider::by(parts.mapping.row_records);
  job.first = parts.first;
  job.one_row = parts.mapping.rows() == 1;
  job.struct_bytes = static_cast<unsigned>(plane.stride_bytes);
  // Whole lines of an array of bytes, or else whole sectors: two of them, if the GPU has room.
  const Index chunk_bytes = vector_bytes * (plane.stride_bytes | 1U);
  const Index fitting = std::max(shared_limit_bytes / chunk_bytes,
                                 std::clamp<Index>(most_shared_bytes / chunk_bytes, 2, 4));
  job.strip_chunks = static_cast<unsigned>(fitting >= 8 ? fitting / 8 * 8 : fitting / 2 * 2);
  job.by_strip = ChunkDivider::by(job.strip_chunks);
  job.spares = ChunkDivider::by(plane.stride_bytes % 2 == 0 ? plane.stride_bytes : 0);
  job.strip_count = 0;
  if (!enter_strips(job, structs.mapping, parts.mapping, selected)) {
    return false;
  }
  job.backdrop = selected.size() < structs.mapping.slots.size() ? Backdrop::destination
                 : job.strip_count < job.struct_bytes           ? Backdrop::zeros
                                                                : Backdrop::nothing;
  return true;
}

}  // namespace layoutbench::detail
