#pragma once

// What `view[i]` and its members are. A column is a plain reference; an array or a described
// struct, whose parts may lie apart, is a small object that hands out references to them.
// `T` is const in a view that only reads, and `First` is the number of its first column.

#include <cassert>
#include <layoutbench/layouts/detail/view/iterator.hpp>
#include <layoutbench/layouts/detail/view/spot.hpp>

namespace layoutbench::detail {

template <class T, Index First, class Spot>
class ArrayReference;
template <class T, Index First, class Spot>
class StructReference;

/// A member of a packed struct may lie where no reference to its type can point.
template <class T, Index First, class Spot>
inline constexpr bool is_plain_reference =
    !std::is_array_v<T> && !Described<std::remove_const_t<T>> &&
    column_alignment<typename Spot::Record, First> >= widest_word(alignof(T));

template <class T, Index First, class Spot>
using ReferenceTo =
    std::conditional_t<is_plain_reference<T, First, Spot>, T&,
                       std::conditional_t<std::is_array_v<T>, const ArrayReference<T, First, Spot>,
                                          const StructReference<T, First, Spot>>>;

/// The objects are const, so that `auto& p = view[i];` binds to one as it does to a struct.
template <class T, Index First, class Spot>
LAYOUTBENCH_DETAIL_INLINE ReferenceTo<T, First, Spot> refer(const Spot& spot) {
  if constexpr (is_plain_reference<T, First, Spot>) {
    return *reinterpret_cast<T*>(spot.template address<First>());
  } else {
    return ReferenceTo<T, First, Spot>(spot);
  }
}

template <class T, Index First, class Spot>
class ArrayReference {
  using Element = std::remove_extent_t<T>;
  static constexpr Index count = std::extent_v<T>;
  using Inner = ElementSpot<Spot, column_count<std::remove_const_t<Element>>, count>;
  using Iterator = IndexIterator<ArrayReference, Element>;

 public:
  ArrayReference() = default;
  LAYOUTBENCH_DETAIL_INLINE explicit ArrayReference(const Spot& spot) : spot_(spot) {}

  LAYOUTBENCH_DETAIL_INLINE ReferenceTo<Element, First, Inner> operator[](Index k) const {
    assert(k < count && "the index is past the end of an array member");
    return refer<Element, First>(Inner{spot_, k});
  }

  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE static constexpr Index size() { return count; }
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE Iterator begin() const { return {*this, 0}; }
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE Iterator end() const { return {*this, count}; }

 private:
  Spot spot_{};
};

template <class Record, Index N>
inline constexpr Index member_column = [] {
  Index c = 0;
  while (columns<Record>[c].member != N) {
    ++c;
  }
  return c;
}();

template <class Struct>
inline constexpr Index member_count = description<Struct>.members.size();

template <Index N, class T>
struct Numbered {};

/// Derives from a `Numbered` for each member, so that a call can deduce the type from the number.
template <class Numbers, class Listed>
struct NumberedMembers;

template <Index... N, auto... Pointers>
struct NumberedMembers<ColumnList<N...>, Description<Pointers...>>
    : Numbered<N, MemberType<Pointers>>... {};

template <Index N, class T>
LAYOUTBENCH_HD std::type_identity<T> type_numbered(const Numbered<N, T>*);

/// The members of a struct as references. One that is not described has none.
template <class T, Index First, class Spot>
struct MemberReferences {
  struct Type {};

  LAYOUTBENCH_DETAIL_INLINE static Type of(const Spot& /*spot*/) { return {}; }
};

template <class T, Index First, class Spot>
requires Described<std::remove_const_t<T>>
struct MemberReferences<T, First, Spot> {
  using Struct = std::remove_const_t<T>;
  using Numbers = std::make_integer_sequence<Index, member_count<Struct>>;
  using Types = NumberedMembers<Numbers, std::remove_const_t<decltype(description<Struct>)>>;

  template <Index N>
  using Plain = typename decltype(type_numbered<N>(static_cast<Types*>(nullptr)))::type;
  template <Index N>
  using Member = std::conditional_t<std::is_const_v<T>, const Plain<N>, Plain<N>>;
  struct ByPosition {
    template <Index N>
    using Nth = ReferenceTo<Member<N>, First + member_column<Struct, N>, Spot>;
  };
  using Type = decltype(untag(layoutbench_names(Tag<Struct>{}, LayoutbenchLookup<ByPosition>{})));

  LAYOUTBENCH_DETAIL_INLINE static Type of(const Spot& spot) { return of(spot, Numbers{}); }

  template <Index... N>
  LAYOUTBENCH_DETAIL_INLINE static Type of(const Spot& spot, ColumnList<N...> /*members*/) {
    return {refer<Member<N>, First + member_column<Struct, N>>(spot)...};
  }
};

/// Has the struct's member names, converts to the struct, and takes one by assignment. Its own
/// names are ones that no record has.
template <class T, Index First, class Spot>
class StructReference : public MemberReferences<T, First, Spot>::Type {
 public:
  LAYOUTBENCH_DETAIL_INLINE explicit StructReference(const Spot& spot)
      : MemberReferences<T, First, Spot>::Type(MemberReferences<T, First, Spot>::of(spot)),
        layoutbench_spot_(spot) {}
  StructReference(const StructReference&) = default;
  ~StructReference() = default;

  // NOLINTNEXTLINE(google-explicit-constructor)
  LAYOUTBENCH_DETAIL_INLINE operator std::remove_const_t<T>() const {
    return ValueAt<std::remove_const_t<T>, First, Spot>::read(layoutbench_spot_);
  }

  LAYOUTBENCH_DETAIL_INLINE const StructReference& operator=(const T& value) const {
    static_assert(!std::is_const_v<T>, "this is a View<const Record, Layout>, which only reads");
    ValueAt<std::remove_const_t<T>, First, Spot>::write(layoutbench_spot_, value);
    return *this;
  }

  LAYOUTBENCH_DETAIL_INLINE const StructReference& operator=(const StructReference& other) const {
    return *this = other.operator std::remove_const_t<T>();
  }

  LAYOUTBENCH_DETAIL_INLINE friend void swap(const StructReference& a,
                                             const StructReference& b) noexcept {
    const T held = a;
    a = b;
    b = held;
  }

 private:
  Spot layoutbench_spot_;
};

}  // namespace layoutbench::detail
