#pragma once

// An array member that is too long for registers moves in a loop that stays one. Written out, its
// loads would take nvcc minutes, a time that grows with their square.

#include <algorithm>
#include <bit>
#include <layoutbench/layouts/detail/access/local.hpp>
#include <layoutbench/layouts/detail/address/addresses.hpp>

namespace layoutbench::detail {

/// The most scalars of one member that are written out. By itself nvcc unrolls a body's loop only
/// up to about this length, so a longer array is on the stack either way.
inline constexpr Index longest_unrolled = 400;

/// Whether a member has more, in columns that are all alike.
template <class Record, auto Member>
constexpr bool is_long_array() {
  if constexpr (sizeof(MemberType<Member>) <= longest_unrolled) {
    return false;
  } else {
    const Column* const first = &columns<Record>[first_column<Record, Member>];
    const Index count = column_count<MemberType<Member>>;
    bool alike = true;
    for (Index c = 1; c < count; ++c) {
      alike &= follows(first[c], first[c - 1]);
    }
    return alike && count * first->bytes / grain_bytes(first->alignment) > longest_unrolled;
  }
}

/// `Bytes` of a long array, from `Start` on. They come in parts: columns if each has an array of
/// its own, and otherwise words. Each round of the loop moves up to 16, or 64 bytes.
template <class Record, class View, Index First, bool Apart, Index Start, Index Bytes>
class Stretch {
 public:
  /// Loads, or stores if the record's bytes are `const`.
  template <class Byte>
  LAYOUTBENCH_DETAIL_INLINE static void move(const View& view, const Position& at, Byte* record) {
    constexpr Index parts = Bytes / part_bytes;
    constexpr Index rest = parts % at_once;
    if constexpr (parts >= at_once) {
      LAYOUTBENCH_DETAIL_NO_UNROLL
      for (Index done = 0; done < parts - rest; done += at_once) {
        move_parts<at_once>(view, at, done, record + local_offset + done * part_bytes);
      }
    }
    if constexpr (rest > 0) {
      move_parts<rest>(view, at, parts - rest, record + local_offset + (parts - rest) * part_bytes);
    }
  }

 private:
  static constexpr Index local_offset = column_offset<Record, First> + Start;
  static constexpr Index group = View::template group<First>;
  static constexpr Index offset = View::template offset_bytes<First> + Start;
  /// If two neighbouring arrays are aligned for a word, all are.
  static constexpr Index next_word = View::template word_bytes<group + (Apart ? 1 : 0), 1>;
  static constexpr Index word =
      widest_word(View::template word_bytes<group, 1> | next_word | offset | Bytes);
  static constexpr Index part_bytes = Apart ? column_bytes<Record, First> : word;
  static constexpr Index at_once = std::clamp<Index>(std::bit_floor(64 / part_bytes), 1, 16);

  LAYOUTBENCH_DETAIL_INLINE static std::byte* address(const View& view, const Position& at,
                                                      Index part) {
    if constexpr (Apart) {
      return view.template element<group>(at, part, part * part_bytes);
    } else {
      return view.template element<group>(at) + offset + part * part_bytes;
    }
  }

  template <Index Count, class Byte>
  LAYOUTBENCH_DETAIL_INLINE static void move_parts(const View& view, const Position& at, Index done,
                                                   Byte* local) {
    constexpr bool stores = std::is_const_v<Byte>;
#ifdef __CUDA_ARCH__
    constexpr Index size = Count * part_bytes;
    constexpr Index grain = grain_bytes(alignof(Record) | local_offset | size);
    auto* const scalars = static_cast<Byte*>(__builtin_assume_aligned(local, grain));
    Image<size> image;
    if constexpr (stores) {
      image.template take<size, grain>(0, scalars);
    }
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index p = 0; p < Count; ++p) {
      if constexpr (stores) {
        image.template store<part_bytes, word>(p * part_bytes, address(view, at, done + p));
      } else {
        image.template load<part_bytes, word>(p * part_bytes, address(view, at, done + p));
      }
    }
    if constexpr (!stores) {
      image.template give<size, grain>(0, scalars);
    }
#else
    for (Index p = 0; p < Count; ++p) {
      if constexpr (stores) {
        std::memcpy(address(view, at, done + p), local + p * part_bytes, part_bytes);
      } else {
        std::memcpy(local + p * part_bytes, address(view, at, done + p), part_bytes);
      }
    }
#endif
  }
};

/// Loads all of a long array into a record, or stores it if the record's bytes are `const`.
template <class Record, auto Member, class View, class Byte>
LAYOUTBENCH_DETAIL_INLINE void move_long_array(const View& view, const Position& at, Byte* record) {
  constexpr Index first = first_column<Record, Member>;
  constexpr Index count = column_count<MemberType<Member>>;
  static_assert(spaced_evenly<typename View::Layout, Record, first, 1, count>,
                "a long array needs a layout that puts its elements at equal distances");
  constexpr Index bytes = count * column_bytes<Record, first>;
  constexpr Index group = View::template group<first>;
  // Unless it is a table of rows, a copy: for all the compiler knows, a store changes the view.
  const std::conditional_t<View::by_rows, const View&, View> kept = view;
  if constexpr (View::template group<first + count - 1> != group) {
    Stretch<Record, View, first, true, 0, bytes>::move(kept, at, record);
  } else {
    // Only the two ends need narrower words than the layout allows.
    constexpr Index word = View::template word_bytes<group, 1>;
    constexpr Index offset = View::template offset_bytes<first>;
    constexpr Index head = round_up(offset, word) - offset;
    constexpr Index tail = (bytes - head) % word;
    Stretch<Record, View, first, false, 0, head>::move(kept, at, record);
    Stretch<Record, View, first, false, head, bytes - head - tail>::move(kept, at, record);
    Stretch<Record, View, first, false, bytes - tail, tail>::move(kept, at, record);
  }
}

}  // namespace layoutbench::detail
