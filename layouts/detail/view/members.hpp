#pragma once

// The members of a described struct by their number in LAYOUTBENCH_RECORD.

#include <layoutbench/layouts/detail/record/selection.hpp>

namespace layoutbench::detail {

template <class T>
inline constexpr Index member_count = 0;

template <Described Struct>
inline constexpr Index member_count<Struct> = description<Struct>.members.size();

template <class Struct, Index N>
inline constexpr Index member_column = [] {
  Index c = 0;
  while (columns<Struct>[c].member != N) {
    ++c;
  }
  return c;
}();

/// The number of the member that the struct declares in this position.
template <class Struct, Index Position>
inline constexpr Index declared_member = [] {
  const auto& members = description<Struct>.members;
  for (Index n = 0;; ++n) {
    Index earlier = 0;
    for (const MemberInfo& other : members) {
      earlier += other.offset_bytes < members[n].offset_bytes ? 1 : 0;
    }
    if (earlier == Position) {
      return n;
    }
  }
}();

template <Index N, class T>
struct Numbered {};

/// Derives from a `Numbered` for each member, so that a call can deduce the type from the number.
template <class Numbers, class Listed>
struct NumberedMembers;

template <Index... N, auto... Pointers>
struct NumberedMembers<ColumnList<N...>, Description<Pointers...>>
    : Numbered<N, MemberType<Pointers>>... {};

template <class Struct>
using MemberNumbers = std::make_integer_sequence<Index, member_count<Struct>>;

template <class Struct>
struct MembersOf
    : NumberedMembers<MemberNumbers<Struct>, std::remove_const_t<decltype(description<Struct>)>> {};

template <Index N, class T>
LAYOUTBENCH_HD std::type_identity<T> type_numbered(const Numbered<N, T>*);

template <class Model, class T>
using ConstLike = std::conditional_t<std::is_const_v<Model>, const T, T>;

/// Const if `T` is.
template <class T, Index N>
using NthMember =
    ConstLike<T, typename decltype(type_numbered<N>(
                     static_cast<MembersOf<std::remove_const_t<T>>*>(nullptr)))::type>;

}  // namespace layoutbench::detail
