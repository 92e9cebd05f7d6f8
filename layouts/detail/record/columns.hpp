#pragma once

// A record flattened into columns, the unit that a layout places: one for each array element and
// each member of a described struct, and one for a member of any other type.

#include <array>
#include <layoutbench/layouts/record.hpp>
#include <span>
#include <utility>

struct __half;         // NOLINT(bugprone-reserved-identifier)
struct __half2;        // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)

namespace layoutbench::detail {

/// What a column's bytes mean. Floating-point columns may hold several lanes, as `float3` does.
enum class Kind { float16, bfloat16, float32, float64, integer, choice, opaque };

struct Column {
  Index offset_bytes;
  Index bytes;
  Index alignment;
  Kind kind;
  /// The position in the field list of the member that it belongs to.
  Index member;
};

template <class T>
constexpr Kind kind_of() {
  if constexpr (made_of<T, float>) {
    return Kind::float32;
  } else if constexpr (made_of<T, double>) {
    return Kind::float64;
  } else if constexpr (std::is_same_v<T, __half> || std::is_same_v<T, __half2>) {
    return Kind::float16;
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    return Kind::bfloat16;
  } else if constexpr (std::is_same_v<T, bool> || std::is_enum_v<T>) {
    return Kind::choice;
  } else {
    return std::is_integral_v<T> ? Kind::integer : Kind::opaque;
  }
}

/// Calls `visit(Tag<member's type>, position, info)` for each listed member.
template <auto... Pointers, class Visit>
constexpr void each_member(const Description<Pointers...>& listed, Visit visit) {
  Index position = 0;
  ((visit(Tag<MemberType<Pointers>>{}, position, listed.members[position]), ++position), ...);
}

/// Writes the columns of a `T` at `offset_bytes` to `out`, unless that is null, and counts them.
template <class T>
constexpr Index flatten(Index offset_bytes, Column* out) {
  Index count = 0;
  const auto rest = [&] { return out == nullptr ? nullptr : out + count; };
  if constexpr (std::is_array_v<T>) {
    for (Index k = 0; k < std::extent_v<T>; ++k) {
      count += flatten<std::remove_extent_t<T>>(offset_bytes + k * (sizeof(T) / std::extent_v<T>),
                                                rest());
    }
  } else if constexpr (Described<T>) {
    each_member(description<T>, [&]<class M>(Tag<M>, Index position, const MemberInfo& info) {
      const Index end = count + flatten<M>(offset_bytes + info.offset_bytes, rest());
      for (; out != nullptr && count < end; ++count) {
        out[count].member = position;
      }
      count = end;
    });
  } else {
    if (out != nullptr) {
      *out = {offset_bytes, sizeof(T), alignof(T), kind_of<T>(), 0};
    }
    count = 1;
  }
  return count;
}

template <class T>
inline constexpr Index column_count = flatten<T>(0, nullptr);

template <class T>
inline constexpr auto columns = [] {
  std::array<Column, column_count<T>> all{};
  flatten<T>(0, all.data());
  // In a packed struct a member lies at less than its type's alignment.
  for (Column& each : all) {
    each.alignment = std::min(each.alignment, alignment_of(alignof(T) | each.offset_bytes));
  }
  return all;
}();

// Device code can use a host constant only if it is a scalar.
template <class Record, Index C>
inline constexpr Index column_offset = columns<Record>[C].offset_bytes;
template <class Record, Index C>
inline constexpr Index column_bytes = columns<Record>[C].bytes;
/// As far as it matters to a load or a store.
template <class Record, Index C>
inline constexpr Index column_alignment = widest_word(columns<Record>[C].alignment);

/// A record for code that is not a template.
struct RecordInfo {
  Index bytes = 0;
  std::span<const Column> columns;

  [[nodiscard]] constexpr Index bytes_of(std::span<const Index> selected) const {
    Index sum = 0;
    for (const Index c : selected) {
      sum += columns[c].bytes;
    }
    return sum;
  }
};

template <class Record>
constexpr RecordInfo record_info() {
  return {sizeof(Record), columns<Record>};
}

}  // namespace layoutbench::detail
