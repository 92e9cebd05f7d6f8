#pragma once

// A layout as one value: which columns lie together, and how the records are cut into rows. The
// mapping, the addresses in kernels, the name and the C++ spelling all follow from it.

#include <bit>
#include <layoutbench/layouts/detail/record/columns.hpp>

namespace layoutbench::detail {

/// Columns that lie together, as the members of a struct do. Each row has an array of such
/// elements.
struct ColumnGroup {
  Index stride_bytes = 0;
  /// What a struct of these columns would promise the compiler.
  Index alignment = 1;
  /// The strides of the groups before it, summed.
  Index bytes_before = 0;
  Index columns = 0;
  bool padded = false;
  /// The padding that this put at the end of each element. An access may run over it.
  Index spare_bytes = 0;

  bool operator==(const ColumnGroup&) const = default;
};

/// A column's place: the group, which in a mapping is a plane, and the offset in its elements.
struct Slot {
  Index plane = 0;
  Index offset_bytes = 0;

  bool operator==(const Slot&) const = default;
};

enum class RowKind {
  /// One allocation, with row after row.
  dense,
  /// An allocation for each group, whose rows the allocator may pad.
  pitched,
  /// One allocation, in which kernels find each array of each row through a table of pointers.
  table,
};

struct RowRule {
  RowKind kind = RowKind::dense;
  /// Records in a row; 0 puts all in one. Where rows are not dense, a grid keeps its own.
  Index records = 0;

  [[nodiscard]] constexpr Index tile() const { return kind == RowKind::dense ? records : 0; }

  bool operator==(const RowRule&) const = default;
};

/// A scheme for code that is not a template.
struct SchemeInfo {
  RecordInfo record;
  std::span<const Slot> slots;
  std::span<const ColumnGroup> groups;
  RowRule rows;

  [[nodiscard]] constexpr Index record_bytes() const {
    return groups.back().bytes_before + groups.back().stride_bytes;
  }

  [[nodiscard]] constexpr Index alignment() const {
    Index widest = 1;
    for (const ColumnGroup& group : groups) {
      widest = std::max(widest, group.alignment);
    }
    return widest;
  }

  /// From one tile to the next.
  [[nodiscard]] constexpr Index tile_bytes() const {
    return round_up(rows.tile() * record_bytes(), alignment());
  }
};

/// Fills `order` with the positions of all columns, the most aligned first. Columns of equal
/// alignment keep their order, so an array's elements stay evenly spaced.
constexpr void order_by_falling_alignment(const auto& columns, auto& order) {
  const Index count = columns.size();
  Index alignments = 0;
  for (const Column& column : columns) {
    alignments |= column.alignment;
  }
  Index next = 0;
  for (Index alignment = std::bit_floor(alignments); alignment > 0; alignment /= 2) {
    for (Index c = 0; c < count; ++c) {
      if (columns[c].alignment == alignment) {
        order[next++] = c;
      }
    }
  }
}

/// What a `SchemeBuilder` knows of a C++ type. `RunTimeRecord` gives the same for a record that is
/// only data.
template <class Record>
struct CompiledRecord {
  static constexpr Index bytes = sizeof(Record);
  static constexpr Index count = column_count<Record>;
  static constexpr const auto& columns = detail::columns<Record>;

  template <class T>
  using PerColumn = std::array<T, count>;

  template <class T>
  static constexpr PerColumn<T> per_column() {
    return {};
  }

  static constexpr PerColumn<Index> by_falling_alignment = [] {
    PerColumn<Index> order{};
    order_by_falling_alignment(detail::columns<Record>, order);
    return order;
  }();
};

/// Built group by group. Its functions place columns apart and aligned, whatever their order.
template <class Record>
class SchemeBuilder : public Record {
  template <class T>
  using PerColumn = typename Record::template PerColumn<T>;

 public:
  using Record::by_falling_alignment;
  using Record::columns;
  using Record::count;
  using Record::Record;

  /// Starts the group that `add` fills. One that stays empty is dropped.
  constexpr SchemeBuilder& start_group() {
    open_ = false;
    return *this;
  }

  /// Puts a column at the end of the current group.
  constexpr SchemeBuilder& add(Index column) {
    const Column& added = columns[column];
    ColumnGroup& group = current();
    place(column, round_up(used_bytes_, added.alignment));
    group.alignment = std::max(group.alignment, added.alignment);
    group.stride_bytes = round_up(used_bytes_, group.alignment);
    return *this;
  }

  /// A group of the chosen columns, the most aligned first, so that it has no hole.
  constexpr SchemeBuilder& add_group(const PerColumn<bool>& chosen) {
    start_group();
    for (const Index column : by_falling_alignment) {
      if (chosen[column]) {
        add(column);
      }
    }
    return *this;
  }

  /// A group of the columns in these bytes of the record, as they lie there.
  constexpr SchemeBuilder& add_as_it_is(Index offset_bytes, Index bytes, Index alignment) {
    start_group();
    ColumnGroup& group = current();
    group.stride_bytes = bytes;
    group.alignment = alignment_of(bytes | alignment);
    for (Index c = 0; c < count; ++c) {
      if (columns[c].offset_bytes - offset_bytes < bytes) {
        place(c, columns[c].offset_bytes - offset_bytes);
      }
    }
    used_bytes_ = bytes;
    return *this;
  }

  /// Pads the current group to a multiple of `word_bytes`, or to a smaller power of two if
  /// `or_less` and that holds it.
  constexpr SchemeBuilder& pad(Index word_bytes, bool or_less) {
    if (open_) {
      ColumnGroup& group = current();
      group.alignment = std::max(
          group.alignment, or_less ? std::min(word_bytes, std::bit_ceil(used_bytes_)) : word_bytes);
      group.stride_bytes = round_up(used_bytes_, group.alignment);
      group.padded = true;
      group.spare_bytes = group.stride_bytes - used_bytes_;
    }
    return start_group();
  }

  /// Gives each column that has no place yet a group of its own.
  constexpr SchemeBuilder& add_rest_singly() {
    for (Index c = 0; c < count; ++c) {
      if (times_placed_[c] == 0) {
        start_group().add(c);
      }
    }
    return start_group();
  }

  constexpr SchemeBuilder& cut_into(RowKind kind, Index records) {
    rows_ = {kind, records};
    return *this;
  }

  [[nodiscard]] constexpr bool places_each_column_once() const {
    return count_of(times_placed_.begin(), times_placed_.end(), 1) == count;
  }

  [[nodiscard]] constexpr SchemeInfo info() const {
    return {{Record::bytes, columns}, slots_, {groups_.data(), group_count_}, rows_};
  }

  constexpr bool operator==(const SchemeBuilder& other) const {
    return rows_ == other.rows_ && slots_ == other.slots_ && groups_ == other.groups_;
  }

 private:
  constexpr ColumnGroup& current() {
    // More groups than columns mean that one is placed twice, which is reported as that.
    if (!open_ && group_count_ < count) {
      groups_[group_count_].bytes_before = group_count_ == 0 ? 0 : info().record_bytes();
      ++group_count_;
      used_bytes_ = 0;
    }
    open_ = true;
    return groups_[group_count_ - 1];
  }

  constexpr void place(Index column, Index offset_bytes) {
    slots_[column] = {group_count_ - 1, offset_bytes};
    used_bytes_ = offset_bytes + columns[column].bytes;
    ++groups_[group_count_ - 1].columns;
    ++times_placed_[column];
  }

  PerColumn<Slot> slots_ = this->template per_column<Slot>();
  PerColumn<ColumnGroup> groups_ = this->template per_column<ColumnGroup>();
  PerColumn<int> times_placed_ = this->template per_column<int>();
  Index group_count_ = 0;
  RowRule rows_;
  /// Whether the last group still takes columns, and the bytes that they fill.
  bool open_ = false;
  Index used_bytes_ = 0;
};

template <class Record>
using Scheme = SchemeBuilder<CompiledRecord<Record>>;

/// Whether each array of a tile starts where its elements are aligned.
constexpr bool tiles_are_aligned(const SchemeInfo& scheme) {
  bool aligned = true;
  for (const ColumnGroup& group : scheme.groups) {
    aligned &= scheme.rows.tile() * group.bytes_before % group.alignment == 0;
  }
  return aligned;
}

template <class Layout, class Record>
inline constexpr Scheme<Record> scheme_value = Layout::template scheme<Record>();

/// nvcc 13.0 takes this comparison for no constant where it stands in an `if constexpr` itself.
template <class Record, class First, class Second>
inline constexpr bool same_scheme = scheme_value<First, Record> == scheme_value<Second, Record>;

/// The one value of a layout for a record, checked.
template <class Layout, class Record>
inline constexpr SchemeInfo scheme_of = [] {
  constexpr SchemeInfo scheme = scheme_value<Layout, Record>.info();
  static_assert(scheme_value<Layout, Record>.places_each_column_once(),
                "a layout must place each field once; is one listed in two of its Groups?");
  static_assert(scheme.rows.kind == RowKind::dense || scheme.rows.records > 0,
                "rows that are pitched or behind a table need a width into which a list is folded");
  static_assert(scheme.rows.tile() == 0 || std::has_single_bit(scheme.rows.tile()),
                "the length of a tile is a power of two");
  static_assert(scheme.groups.size() == 1 || scheme.alignment() <= line_bytes,
                "outside Aos, a member may be aligned to 128 bytes at most");
  static_assert(tiles_are_aligned(scheme),
                "in tiles this short, the groups must be ordered by falling alignment");
  return scheme;
}();

}  // namespace layoutbench::detail
