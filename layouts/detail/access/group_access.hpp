#pragma once

#include <layoutbench/layouts/detail/access/local.hpp>
#include <layoutbench/layouts/detail/access/pieces.hpp>

namespace layoutbench::detail {

/// Column `C`, `Offset` bytes into each element of its group. See `Piece` for `Always`.
template <Index C, Index Offset, bool Always>
struct ColumnAt {
  static constexpr Index column = C;
  static constexpr Index offset_bytes = Offset;
  static constexpr bool always = Always;
};

/// What a store is for.
enum class Storing {
  declared,
  declared_to_shared,
  /// Fields that a body should leave alone, so that the compiler nearly always drops the store.
  undeclared,
};

#ifdef __CUDA_ARCH__

/// Moves some columns of one group between `Width` neighbouring elements and as many local records.
/// Words of up to `WordBytes` pass through a local image of the elements.
template <class Record, Index Stride, Index Spare, Index Width, Index WordBytes, class... Columns>
class GroupAccess {
 public:
  __device__ __forceinline__ static void load(const std::byte* memory, Local<Record>* records) {
    Elements image;
    if constexpr (whole) {
      image.template load<Width * Stride, WordBytes>(0, memory);
    } else {
      load_pieces(image, memory, std::make_integer_sequence<Index, pieces<>.count>{});
    }
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Width; ++r) {
      (image.template give<bytes<Columns>, grain<Columns>>(
           r * Stride + Columns::offset_bytes,
           records[r].bytes + column_offset<Record, Columns::column>),
       ...);
    }
  }

  template <Storing What>
  __device__ __forceinline__ static void store(std::byte* memory, const Local<Record>* records,
                                               const Local<Record>* before) {
    Elements now;
    Elements then;
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Width; ++r) {
      (take<Columns>(now, r, records), ...);
      ((Columns::always ? void() : take<Columns>(then, r, before)), ...);
    }
    constexpr bool several = What == Storing::declared && words() > 1;
    if constexpr (several && (Columns::always || ...)) {
      now.settle(then);
    }
    if constexpr (whole) {
      store_words<0, Width * Stride, WordBytes, (Columns::always && ...)>(memory, now, then);
    } else {
      store_pieces(memory, now, then, std::make_integer_sequence<Index, pieces<>.count>{});
    }
    // Without this, ptxas ends the thread ahead of a last store that may be skipped, which delays
    // that store. On an H100 it costs wide words 3 to 6%, whereas narrow ones gain from it.
    if constexpr (several && WordBytes >= 8) {
      __syncwarp(__activemask());
    }
  }

 private:
  using Elements = Image<Width * Stride>;

  template <class Column>
  static constexpr Index bytes = column_bytes<Record, Column::column>;
  template <class Column>
  static constexpr Index grain = grain_bytes(column_alignment<Record, Column::column>);

  /// Whether all bytes are treated alike, so that the compiler need not work out the pieces.
  static constexpr bool whole =
      (bytes<Columns> + ...) == Stride && (Columns::always && ...) == (Columns::always || ...);

  template <class = void>
  static constexpr auto pieces = find_pieces<Stride, Width>(
      std::array{Piece{Columns::offset_bytes, bytes<Columns>, Columns::always}...}, Spare,
      WordBytes);

  __device__ static constexpr Index words() {
    if constexpr (whole) {
      return Width * Stride / WordBytes;
    } else {
      return pieces<>.count;
    }
  }

  template <class Column>
  __device__ __forceinline__ static void take(Elements& image, Index r,
                                              const Local<Record>* records) {
    image.template take<bytes<Column>, grain<Column>>(
        r * Stride + Column::offset_bytes,
        records[r].bytes + column_offset<Record, Column::column>);
  }

  template <Index Offset, Index Bytes>
  __device__ __forceinline__ static void load_word(Elements& image, const std::byte* memory) {
    image.template load<Bytes, Bytes>(Offset, memory + Offset);
  }

  template <Index Offset, Index Bytes, Index Step, bool Always>
  __device__ __forceinline__ static void store_words(std::byte* memory, const Elements& now,
                                                     [[maybe_unused]] const Elements& then) {
    if constexpr (Always) {
      now.template store<Bytes, Step>(Offset, memory + Offset);
    } else {
      now.template store_changed<Bytes, Step>(Offset, memory + Offset, then);
    }
  }

  template <Index... I>
  __device__ __forceinline__ static void load_pieces(Elements& image, const std::byte* memory,
                                                     ColumnList<I...> /*pieces*/) {
    (load_word<pieces<>.each[I].offset_bytes, pieces<>.each[I].bytes>(image, memory), ...);
  }

  template <Index... I>
  __device__ __forceinline__ static void store_pieces(std::byte* memory, const Elements& now,
                                                      const Elements& then,
                                                      ColumnList<I...> /*pieces*/) {
    (store_words<pieces<>.each[I].offset_bytes, pieces<>.each[I].bytes, pieces<>.each[I].bytes,
                 pieces<>.each[I].always>(memory, now, then),
     ...);
  }
};

#else

/// On the host, column by column. Declared fields are always stored, which lets loops vectorise.
template <class Record, Index Stride, Index Spare, Index Width, Index WordBytes, class... Columns>
class GroupAccess {
 public:
  LAYOUTBENCH_DETAIL_INLINE static void load(const std::byte* memory, Local<Record>* records) {
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Width; ++r) {
      (std::memcpy(records[r].bytes + column_offset<Record, Columns::column>,
                   memory + r * Stride + Columns::offset_bytes,
                   column_bytes<Record, Columns::column>),
       ...);
    }
  }

  template <Storing What>
  LAYOUTBENCH_DETAIL_INLINE static void store(std::byte* memory, const Local<Record>* records,
                                              const Local<Record>* before) {
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Width; ++r) {
      (store_column<Columns, What>(memory + r * Stride, records[r], before[r]), ...);
    }
  }

 private:
  template <class Column, Storing What>
  LAYOUTBENCH_DETAIL_INLINE static void store_column(std::byte* element, const Local<Record>& now,
                                                     const Local<Record>& before) {
    constexpr Index offset = column_offset<Record, Column::column>;
    constexpr Index bytes = column_bytes<Record, Column::column>;
    if (What != Storing::undeclared || differ<bytes>(now.bytes + offset, before.bytes + offset)) {
      std::memcpy(element + Column::offset_bytes, now.bytes + offset, bytes);
    }
  }

  /// As integers where it can, since `memcmp` would keep both records out of registers.
  template <Index Bytes>
  LAYOUTBENCH_DETAIL_INLINE static bool differ(const unsigned char* a, const unsigned char* b) {
    constexpr Index step = grain_bytes(Bytes);
    bool found = false;
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index offset = 0; offset < Bytes; offset += step) {
      Word<step> words[2];
      std::memcpy(&words[0], a + offset, step);
      std::memcpy(&words[1], b + offset, step);
      found |= words[0] != words[1];
    }
    return found;
  }
};

#endif

}  // namespace layoutbench::detail
