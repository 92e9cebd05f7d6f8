#pragma once

#include <bit>
#include <layoutbench/kernels/body/local.hpp>
#include <layoutbench/layouts/detail/address/interleaved_view.hpp>
#include <layoutbench/layouts/detail/record/selection.hpp>

namespace layoutbench::detail {

/// One load or store within a struct.
struct Piece {
  Index plane;
  Index offset_bytes;
  Index bytes;
};

template <Index Capacity>
struct Pieces {
  Piece each[Capacity];
  Index count;
};

/// The fewest aligned words that cover exactly the given columns. Left to itself, nvcc joins
/// neighbouring accesses on some routes and not on others.
template <class Record, class View, Index... C>
constexpr auto find_pieces(ColumnList<C...> /*columns*/) {
  const Index words[] = {View::template word_bytes<0>, View::template word_bytes<1>};
  const Piece wanted[] = {
      {View::template plane<C>, View::template offset_bytes<C>, column_bytes<Record, C>}..., {}};
  constexpr Index end = sizeof(Record) + vector_bytes;
  bool covered[2][end + vector_bytes]{};
  for (const Piece& column : wanted) {
    for (Index byte = 0; byte < column.bytes; ++byte) {
      covered[column.plane][column.offset_bytes + byte] = true;
    }
  }
  Pieces<sizeof(Record)> found{};
  for (Index plane = 0; plane < 2; ++plane) {
    for (Index offset = 0; offset < end;) {
      Index bytes = 0;
      while (bytes < widest_word(offset | words[plane]) && covered[plane][offset + bytes]) {
        ++bytes;
      }
      if (bytes > 0) {
        found.each[found.count++] = {plane, offset, std::bit_floor(bytes)};
      }
      offset += bytes > 0 ? std::bit_floor(bytes) : 1;
    }
  }
  return found;
}

template <class Record, class View, class Columns>
inline constexpr auto pieces = find_pieces<Record, View>(Columns{});

/// For a layout of structs. Words pass through a local image of each struct.
template <class Record, class View, class Columns>
struct StructAccess;

template <class Record, class View, Index... C>
struct StructAccess<Record, View, ColumnList<C...>> {
  struct Targets {
    std::byte* elements[2];
  };

  LAYOUTBENCH_DETAIL_INLINE static void load(const View& view, const Position& at,
                                             [[maybe_unused]] Local<Record>* record) {
    Image image;
    move_pieces<true>(image, aim(view, at), EachPiece{});
    (memcpy(record->bytes + column_offset<Record, C>, in_image<C>(image), column_bytes<Record, C>),
     ...);
  }

  LAYOUTBENCH_DETAIL_INLINE static Targets aim(const View& view, const Position& at) {
    constexpr Index last_plane = (Index{0} | ... | View::template plane<C>);
    return {{view.template element<0>(at), view.template element<last_plane>(at)}};
  }

  LAYOUTBENCH_DETAIL_INLINE static void store(const View& /*view*/, const Targets& targets,
                                              [[maybe_unused]] const Local<Record>* record) {
    Image image;
    (memcpy(in_image<C>(image), record->bytes + column_offset<Record, C>, column_bytes<Record, C>),
     ...);
    move_pieces<false>(image, targets, EachPiece{});
  }

 private:
  using Columns = ColumnList<C...>;
  static constexpr Index piece_count = pieces<Record, View, Columns>.count;
  using EachPiece = std::make_integer_sequence<Index, piece_count>;

  struct Image {
    alignas(vector_bytes) unsigned char planes[2][round_up(sizeof(Record), vector_bytes)];
  };

  template <Index Column>
  LAYOUTBENCH_DETAIL_INLINE static unsigned char* in_image(Image& image) {
    return image.planes[View::template plane<Column>] + View::template offset_bytes<Column>;
  }

  template <bool Loads, Index I>
  LAYOUTBENCH_DETAIL_INLINE static void move_piece(Image& image, const Targets& memory) {
    constexpr Piece piece = pieces<Record, View, Columns>.each[I];
    unsigned char* const local = image.planes[piece.plane] + piece.offset_bytes;
    std::byte* const address = memory.elements[piece.plane] + piece.offset_bytes;
    if constexpr (Loads) {
      load_bytes<piece.bytes, piece.bytes>(local, address);
    } else {
      store_bytes<piece.bytes, piece.bytes>(address, local);
    }
  }

  template <bool Loads, Index... I>
  LAYOUTBENCH_DETAIL_INLINE static void move_pieces([[maybe_unused]] Image& image,
                                                    [[maybe_unused]] const Targets& memory,
                                                    ColumnList<I...> /*pieces*/) {
    (move_piece<Loads, I>(image, memory), ...);
  }
};

}  // namespace layoutbench::detail
