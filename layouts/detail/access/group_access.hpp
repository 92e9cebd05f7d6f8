#pragma once

#include <layoutbench/layouts/detail/access/local.hpp>
#include <layoutbench/layouts/detail/access/pieces.hpp>

namespace layoutbench::detail {

/// `Count` columns from `C` on, side by side in the record and from `Offset` bytes into each
/// element of their group. See `Piece` for `Always`.
template <Index C, Index Count, Index Offset, bool Always>
struct ColumnsAt {
  static constexpr Index column = C;
  static constexpr Index count = Count;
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
/// Words of up to `WordBytes` pass through a local image of the elements. With a `shift`, the
/// columns are those that lie so many bytes further on in the record.
template <class Record, Index Stride, Index Spare, Index Width, Index WordBytes, class... Columns>
class GroupAccess {
 public:
  __device__ __forceinline__ static void load(const std::byte* memory, Local<Record>* records,
                                              Index shift = 0) {
    Elements image;
    if constexpr (whole) {
      image.template load<Width * Stride, WordBytes>(0, memory);
    } else {
      load_pieces(image, memory, std::make_integer_sequence<Index, runs<>.count>{});
    }
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Width; ++r) {
      (image.template give<bytes<Columns>, grain<Columns>>(
           r * Stride + Columns::offset_bytes,
           records[r].bytes + shift + column_offset<Record, Columns::column>),
       ...);
    }
  }

  template <Storing What>
  __device__ __forceinline__ static void store(std::byte* memory, const Local<Record>* records,
                                               const Local<Record>* before, Index shift = 0) {
    Elements now;
    Elements then;
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Width; ++r) {
      (take<Columns>(now, r, records, shift), ...);
      ((Columns::always ? void() : take<Columns>(then, r, before, shift)), ...);
    }
    constexpr bool several = What == Storing::declared && words() > 1;
    if constexpr (several && (Columns::always || ...)) {
      now.settle(then);
    }
    if constexpr (whole) {
      store_words<0, Width * Stride, WordBytes, (Columns::always && ...)>(memory, now, then);
    } else {
      store_pieces(memory, now, then, std::make_integer_sequence<Index, runs<>.count>{});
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
  static constexpr Index bytes = Column::count* column_bytes<Record, Column::column>;
  template <class Column>
  static constexpr Index grain = grain_bytes(column_alignment<Record, Column::column>);

  /// Whether all bytes are treated alike, so that the compiler need not work out the pieces.
  static constexpr bool whole =
      (bytes<Columns> + ...) == Stride && (Columns::always && ...) == (Columns::always || ...);

  template <class = void>
  static constexpr auto pieces = find_pieces<Stride, Width>(
      std::array{Piece{Columns::offset_bytes, bytes<Columns>, Columns::always}...}, Spare,
      WordBytes);

  template <class = void>
  static constexpr auto runs = piece_runs<pieces<>.count>(pieces<>.each);

  template <Index I>
  struct PieceRun {
    static constexpr Piece first = pieces<>.each[runs<>.each[I].first];
    static constexpr Index offset_bytes = first.offset_bytes;
    static constexpr Index step = first.bytes;
    static constexpr Index bytes = runs<>.each[I].count * step;
    static constexpr bool always = first.always;
  };

  __device__ static constexpr Index words() {
    if constexpr (whole) {
      return Width * Stride / WordBytes;
    } else {
      return pieces<>.count;
    }
  }

  template <class Column>
  __device__ __forceinline__ static void take(Elements& image, Index r,
                                              const Local<Record>* records, Index shift) {
    image.template take<bytes<Column>, grain<Column>>(
        r * Stride + Column::offset_bytes,
        records[r].bytes + shift + column_offset<Record, Column::column>);
  }

  template <Index Offset, Index Bytes, Index Step>
  __device__ __forceinline__ static void load_words(Elements& image, const std::byte* memory) {
    image.template load<Bytes, Step>(Offset, memory + Offset);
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
    (load_words<PieceRun<I>::offset_bytes, PieceRun<I>::bytes, PieceRun<I>::step>(image, memory),
     ...);
  }

  template <Index... I>
  __device__ __forceinline__ static void store_pieces(std::byte* memory, const Elements& now,
                                                      const Elements& then,
                                                      ColumnList<I...> /*pieces*/) {
    (store_words<PieceRun<I>::offset_bytes, PieceRun<I>::bytes, PieceRun<I>::step,
                 PieceRun<I>::always>(memory, now, then),
     ...);
  }
};

#else

/// On the host, column by column. Declared fields are always stored, which lets loops vectorise.
template <class Record, Index Stride, Index Spare, Index Width, Index WordBytes, class... Columns>
class GroupAccess {
 public:
  LAYOUTBENCH_DETAIL_INLINE static void load(const std::byte* memory, Local<Record>* records,
                                             Index shift = 0) {
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Width; ++r) {
      (std::memcpy(records[r].bytes + shift + column_offset<Record, Columns::column>,
                   memory + r * Stride + Columns::offset_bytes,
                   Columns::count * column_bytes<Record, Columns::column>),
       ...);
    }
  }

  template <Storing What>
  LAYOUTBENCH_DETAIL_INLINE static void store(std::byte* memory, const Local<Record>* records,
                                              const Local<Record>* before, Index shift = 0) {
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index r = 0; r < Width; ++r) {
      (store_column<Columns, What>(memory + r * Stride, records[r], before[r], shift), ...);
    }
  }

 private:
  template <class Column, Storing What>
  LAYOUTBENCH_DETAIL_INLINE static void store_column(std::byte* element, const Local<Record>& now,
                                                     const Local<Record>& before, Index shift) {
    constexpr Index bytes = column_bytes<Record, Column::column>;
    for (Index done = 0; done < Column::count * bytes; done += bytes) {
      const Index offset = shift + column_offset<Record, Column::column> + done;
      if (What != Storing::undeclared ||
          differ<bytes, bytes>(now.bytes + offset, before.bytes + offset)) {
        std::memcpy(element + Column::offset_bytes + done, now.bytes + offset, bytes);
      }
    }
  }
};

#endif

}  // namespace layoutbench::detail
