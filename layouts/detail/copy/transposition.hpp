#pragma once

// The table for a copy between an array of structs and arrays of its parts, whatever their mix of
// sizes. Only the structs are staged in shared memory. Each thread moves whole 16-byte chunks of
// the other arrays, and reads one entry for each, so its work does not grow with the number of
// arrays.

#include <algorithm>
#include <array>
#include <bit>
#include <layoutbench/layouts/detail/copy/conversion.hpp>
#include <layoutbench/layouts/detail/copy/host_copy.hpp>
#include <numeric>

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

template <Index Capacity = transpose_max_bytes>
struct StripTable {
  Strip strips[Capacity];
};

/// What a thread moves at a time: one chunk of one strip.
struct StripItem {
  unsigned strip;
  unsigned chunk;
};

/// Where an item lies.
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
  /// A strip has a chunk for each 16 records of a tile, and `1 << chunk_bits` in all.
  unsigned chunk_bits;
  /// In shared memory, spare chunks spread the structs over the banks. One follows each struct
  /// whose size is a multiple of 64, and one makes the chunks of 16 structs an odd number. These
  /// divide by the chunks before each kind, or give 0.
  unsigned image_stride_bytes;
  ChunkDivider struct_spares;
  ChunkDivider group_spares;
  /// How far ahead of its own structs a block has others fetched into L2.
  unsigned ahead_bytes;
  /// A warp that moved one strip byte by byte would meet only eight banks. Of the first strips,
  /// this many, it therefore takes four at a time.
  unsigned woven_strips;
  unsigned strip_count;

  [[nodiscard]] LAYOUTBENCH_HD unsigned tile_records() const { return 16U << chunk_bits; }
  [[nodiscard]] LAYOUTBENCH_HD unsigned items() const { return strip_count << chunk_bits; }
  [[nodiscard]] Index shared_bytes() const {
    return Index{tile_records()} * (image_stride_bytes | 1U);
  }

  /// Where shared memory has a chunk of the tile's structs.
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE unsigned image_chunk(unsigned chunk) const {
    return chunk + struct_spares.quotient(chunk) + group_spares.quotient(chunk);
  }

  /// Of a part.
  [[nodiscard]] LAYOUTBENCH_HD unsigned word_bytes(Index offset_bytes, Index bytes) const {
    return static_cast<unsigned>(alignment_of(offset_bytes | bytes | struct_bytes | 8U));
  }

  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE StripItem item(unsigned number) const {
    const unsigned strip = number >> chunk_bits;
    const unsigned last_chunk = (1U << chunk_bits) - 1;
    return strip < woven_strips ? StripItem{strip / 4 * 4 + number / 8 % 4,
                                            (number / 32 * 8 + number % 8) & last_chunk}
                                : StripItem{strip, number & last_chunk};
  }

  /// In the tile of `records` from `start` on.
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE StripChunk locate(const Strip& strip, unsigned chunk,
                                                            Index start, unsigned records) const {
    const unsigned at = ((unsigned{strip.number} << chunk_bits) + chunk) * 16;
    const unsigned record = at / strip.bytes;
    const unsigned in_part = at - record * strip.bytes;
    Index in_array = (first + start) * strip.bytes + at;
    if (!one_row) {
      const Position place = rows.split(first + start + record);
      in_array = place.row * strip.pitch_bytes + place.column * strip.bytes + in_part;
    }
    const unsigned spare_bytes = struct_bytes % 2 == 0 ? record / 16 * 16 : 0;
    return {strip.base + in_array,
            record * image_stride_bytes + spare_bytes + strip.offset_bytes + in_part, in_part,
            static_cast<int>(records * strip.bytes) - static_cast<int>(at)};
  }
};

/// The bytes of the struct that one array holds.
struct StructPart {
  std::uint16_t offset_bytes;
  std::uint16_t bytes;
};

/// For each plane of `arrays`, its selected columns. Empty unless they lie as in the struct.
inline std::vector<StructPart> struct_parts(const Mapping& structs, const Mapping& arrays,
                                            const Selection& selected) {
  std::vector<StructPart> parts(arrays.planes.size());
  for (const Index c : selected) {
    StructPart& part = parts[arrays.slots[c].plane];
    const Index offset_bytes = structs.slots[c].offset_bytes - arrays.slots[c].offset_bytes;
    if (offset_bytes > transpose_max_bytes ||
        (part.bytes > 0 && part.offset_bytes != offset_bytes)) {
      return {};
    }
    part = {static_cast<std::uint16_t>(offset_bytes),
            static_cast<std::uint16_t>(part.bytes + arrays.record.columns[c].bytes)};
  }
  return parts;
}

/// False unless there are parts, and each plane with one is aligned and holds nothing else.
inline bool enter_strips(Transposition& job, StripTable<>& table, const Mapping& arrays,
                         std::span<const StructPart> parts) {
  // The strips are sorted by the kernel's branch for them, so that a warp takes few of those.
  const auto branch = [&](StructPart part) {
    const unsigned word_bytes = job.word_bytes(part.offset_bytes, part.bytes);
    return 2 * std::countr_zero(word_bytes) + (part.bytes == word_bytes ? 0 : 1);
  };
  std::array<unsigned, 9> starts{};
  for (const StructPart part : parts) {
    starts[branch(part) + 1] += part.bytes;
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  job.strip_count = starts.back();
  job.woven_strips = starts[2] / 4 * 4;
  for (Index p = 0; p < parts.size(); ++p) {
    const auto [offset_bytes, bytes] = parts[p];
    const Plane& plane = arrays.planes[p];
    std::byte* const base = arrays.row_start(plane, 0);
    const Index pitch_bytes = job.one_row ? 0 : arrays.regions[plane.region].pitch_bytes;
    const Index alignment = reinterpret_cast<std::uintptr_t>(base) | pitch_bytes |
                            job.first * bytes | (job.one_row ? 0 : arrays.row_records * bytes);
    if (bytes > 0 && (bytes != plane.stride_bytes || bytes > UINT8_MAX ||
                      pitch_bytes > UINT32_MAX || alignment % vector_bytes != 0)) {
      return false;
    }
    Strip* const strips = table.strips + starts[branch(parts[p])];
    starts[branch(parts[p])] += bytes;
    for (unsigned number = 0; number < bytes; ++number) {
      strips[number] = {base, static_cast<std::uint32_t>(pitch_bytes), offset_bytes,
                        static_cast<std::uint8_t>(bytes), static_cast<std::uint8_t>(number)};
    }
  }
  return job.strip_count > 0;
}

/// Small tiles let a multiprocessor overlap many. But each of the `arrays` should get at least two
/// sectors, and narrow ones whole lines.
inline void choose_tile(Transposition& job, Index arrays, Index most_shared_bytes) {
  constexpr Index small_bytes = Index{36} * 1024;
  constexpr Index large_bytes = Index{67} * 1024;
  const bool is_spaced = job.struct_bytes % 64 == 0;
  job.image_stride_bytes = job.struct_bytes + (is_spaced ? vector_bytes : 0);
  job.struct_spares = ChunkDivider::by(is_spaced ? job.struct_bytes / vector_bytes : 0);
  job.group_spares = ChunkDivider::by(job.struct_bytes % 2 == 0 ? job.struct_bytes : 0);
  const Index chunk_bytes = vector_bytes * (job.image_stride_bytes | 1U);
  const Index least_chunks = job.strip_count <= 2 * arrays ? 8 : 4;
  const Index tile_bytes = std::clamp(least_chunks * chunk_bytes, small_bytes, large_bytes);
  job.chunk_bits = std::bit_width(std::min(tile_bytes, most_shared_bytes) / chunk_bytes) - 1;
  job.woven_strips = job.chunk_bits > 3 ? job.woven_strips : 0;
}

/// Fills `job` and `table` if the copy is such a one. A block may have `most_shared_bytes`.
inline bool plan_transposition(Transposition& job, StripTable<>& table, Window from, Window to,
                               Index count, const Selection& selected, Index most_shared_bytes) {
  job.to_structs = to.mapping.planes.size() == 1;
  const Window structs = job.to_structs ? to : from;
  const Window arrays = job.to_structs ? from : to;
  const Plane& plane = structs.mapping.planes[0];
  job.structs = structs.mapping.row_start(plane, 0) + structs.first * plane.stride_bytes;
  if (structs.mapping.planes.size() != 1 || structs.mapping.rows() != 1 ||
      plane.stride_bytes > transpose_max_bytes ||
      reinterpret_cast<std::uintptr_t>(job.structs) % vector_bytes != 0) {
    return false;
  }
  job.count = count;
  job.rows = Divider::by(arrays.mapping.row_records);
  job.first = arrays.first;
  job.one_row = arrays.mapping.rows() == 1;
  job.struct_bytes = static_cast<unsigned>(plane.stride_bytes);
  const std::vector<StructPart> parts = struct_parts(structs.mapping, arrays.mapping, selected);
  if (!enter_strips(job, table, arrays.mapping, parts)) {
    return false;
  }
  choose_tile(job, parts.size(), most_shared_bytes);
  job.backdrop = selected.size() < structs.mapping.slots.size() ? Backdrop::destination
                 : job.strip_count < job.struct_bytes           ? Backdrop::zeros
                                                                : Backdrop::nothing;
  return true;
}

}  // namespace layoutbench::detail
