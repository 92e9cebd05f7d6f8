#pragma once

// What `view[i]` and its members are. A column is a plain reference; an array or a described
// struct, whose parts may lie apart, is a small object that hands out references to them.
// `T` is const in a view that only reads, and `First` is the number of its first column.

#include <layoutbench/layouts/detail/view/iterator.hpp>
#include <layoutbench/layouts/detail/view/members.hpp>
#include <layoutbench/layouts/detail/view/spot.hpp>

namespace layoutbench::detail {

template <class T, Index First, class Spot>
class ArrayReference;
template <class T, Index First, class Spot, class Hint>
class StructReference;

/// A member of a packed struct may lie where no reference to its type can point.
template <class T, Index First, class Spot>
inline constexpr bool is_plain_reference =
    (has_real_structs<typename Spot::Layout> ||
     (!std::is_array_v<T> && !Described<std::remove_const_t<T>>)) &&
    (alignof(typename Spot::Record) | column_offset<typename Spot::Record, First>) % alignof(T) ==
        0;

/// The objects are const, so that `auto& p = view[i];` binds to one as it does to a struct.
template <class T, Index First, class Spot>
using ReferenceTo = std::conditional_t<
    is_plain_reference<T, First, Spot>, T&,
    std::conditional_t<
        std::is_array_v<T>, const ArrayReference<T, First, Spot>,
        const StructReference<T, First, Spot, for_a_real_struct_call_layoutbench_hold>>>;

template <class T, Index First, class Spot>
LAYOUTBENCH_DETAIL_INLINE ReferenceTo<T, First, Spot> refer(const Spot& spot) {
  if constexpr (is_plain_reference<T, First, Spot>) {
    return *reinterpret_cast<T*>(spot.template address<First>());
  } else {
    return ReferenceTo<T, First, Spot>(spot);
  }
}

/// Not const: from GCC 13 on, libcu++ takes a const element of a tuple for a dangling reference.
template <class T, Index First, class Spot, class Hint>
requires serves_cub struct Keepable<const StructReference<T, First, Spot, Hint>> {
  using Type = StructReference<T, First, Spot, KeptInTuples>;
};

/// What every `[]` gives. See `CopyCheck`.
template <class T, Index First, class Spot>
using Indexed = std::conditional_t<checks_copies<typename Spot::Layout>,
                                   ReferenceTo<T, First, Spot>&&, ReferenceTo<T, First, Spot>>;

template <class T, Index First, class Spot>
LAYOUTBENCH_DETAIL_INLINE Indexed<T, First, Spot> hand_out([[maybe_unused]] const Spot& spot) {
  if constexpr (checks_copies<typename Spot::Layout>) {
    __builtin_unreachable();
  } else {
    return refer<T, First>(spot);
  }
}

/// What a pointer to the records of a view walks over.
template <class T, class Layout>
struct RecordSource {
  using Spot = RecordSpot<std::remove_const_t<T>, Layout>;
  using Writing = RecordSource<std::remove_const_t<T>, Layout>;

  Records<std::remove_const_t<T>, Layout> all;

  LAYOUTBENCH_DETAIL_INLINE Indexed<T, 0, Spot> operator[](Index index) const {
    return hand_out<T, 0>(Spot::of(all, all.position(index)));
  }
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE const void* origin() const { return all.origin(); }
};

/// Only a whole record has neighbours to point to.
template <class T, class Spot>
LAYOUTBENCH_DETAIL_INLINE auto pointer_to([[maybe_unused]] const Spot& spot) {
  if constexpr (std::is_same_v<std::remove_const_t<T>, typename Spot::Record>) {
    return IndexIterator<RecordSource<T, typename Spot::Layout>, T>({spot.all}, spot.at.index);
  } else {
    return NoPointer<T>{};
  }
}

/// An array that has decayed: `auto f = view[i].f;` points to the elements, as it does on a struct.
template <class T, Index First, class Spot>
class ArrayReference {
  using Element = std::remove_extent_t<T>;
  static constexpr Index count = std::extent_v<T>;
  using Inner = ElementSpot<Spot, column_count<std::remove_const_t<Element>>, count>;
  using Iterator = IndexIterator<ArrayReference, Element>;

 public:
  using Writing = void;

  ArrayReference() = default;
  LAYOUTBENCH_DETAIL_INLINE explicit ArrayReference(const Spot& spot) : layoutbench_spot(spot) {}

  LAYOUTBENCH_DETAIL_INLINE Indexed<Element, First, Inner> operator[](Index k) const {
    assert(k < count && "the index is past the end of an array member");
    return hand_out<Element, First>(Inner{layoutbench_spot, k});
  }
  LAYOUTBENCH_DETAIL_INLINE Indexed<Element, First, Inner> operator*() const { return (*this)[0]; }
  LAYOUTBENCH_DETAIL_INLINE Iterator operator+(Index k) const { return {*this, k}; }

  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE static constexpr Index size() { return count; }
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE Iterator begin() const { return {*this, 0}; }
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE Iterator end() const { return {*this, count}; }
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE const void* origin() const {
    return layoutbench_spot.template address<First>();
  }

  // NOLINTBEGIN(google-explicit-constructor)
  LAYOUTBENCH_DETAIL_INLINE NoPointer<T> operator&() const&& { return {}; }
  LAYOUTBENCH_DETAIL_INLINE NamedPointer<NoPointer<T>, ArrayReference> operator&() const& {
    return {{}, this};
  }
  template <class Pointee>
  LAYOUTBENCH_HD operator Pointee*() const {
    refuse_pointer<Pointee>();
  }
  template <class Number, std::size_t Count>
  using ArrayOf = Number[Count];
  template <class Number, std::size_t Count>
  LAYOUTBENCH_HD operator ArrayOf<Number, Count>&() const {
    refuse_reference<T>();
  }
  // NOLINTEND(google-explicit-constructor)

  Spot layoutbench_spot{};
};

/// A struct with the member names of `T`, each a reference. One that is not described has none.
template <class T, Index First, class Spot>
struct MemberReferences {
  struct Type {};
};

template <class T, Index First, class Spot>
requires Described<std::remove_const_t<T>>
struct MemberReferences<T, First, Spot> {
  using Struct = std::remove_const_t<T>;

  template <Index N>
  using To = ReferenceTo<NthMember<T, N>, First + member_column<Struct, N>, Spot>;

  struct ByPosition {
    template <Index N>
    using Nth = To<N>;
  };
  using Type = decltype(untag(layoutbench_names(Tag<Struct>{}, LayoutbenchLookup<ByPosition>{})));

  template <Index N>
  LAYOUTBENCH_DETAIL_INLINE static To<N> member(const Spot& spot) {
    return refer<NthMember<T, N>, First + member_column<Struct, N>>(spot);
  }
};

/// Has the struct's member names, converts to the struct, and takes one by assignment. It has no
/// other name that a record might have. One that is not const comes from `auto`, or is kept.
template <class T, Index First, class Spot, class Hint>
class StructReference : public MemberReferences<T, First, Spot>::Type {
  using LayoutbenchValue = std::remove_const_t<T>;
  using LayoutbenchUsual = StructReference<T, First, Spot, for_a_real_struct_call_layoutbench_hold>;
  static constexpr bool layoutbench_kept = std::is_same_v<Hint, KeptInTuples>;

 public:
  LAYOUTBENCH_DETAIL_INLINE explicit StructReference(const Spot& spot)
      : StructReference(spot, MemberNumbers<LayoutbenchValue>{}) {}
  LAYOUTBENCH_DETAIL_INLINE StructReference(const StructReference& other)
      : StructReference(other.layoutbench_spot) {
    if constexpr (!layoutbench_kept) {
      refuse_copy<T>();
    }
  }
  LAYOUTBENCH_DETAIL_INLINE StructReference(StructReference& other) requires serves_cub
      : StructReference(other.layoutbench_spot) {}
  ~StructReference() = default;

  // NOLINTBEGIN(google-explicit-constructor, misc-unconventional-assign-operator)
  template <class Usual>
  requires(layoutbench_kept&& std::is_same_v<Usual, LayoutbenchUsual>) LAYOUTBENCH_DETAIL_INLINE
      StructReference(const Usual& other)
      : StructReference(other.layoutbench_spot) {}

  LAYOUTBENCH_DETAIL_INLINE operator LayoutbenchValue() const {
    Local<LayoutbenchValue> value;
    ValueAt<LayoutbenchValue, First, Spot>::read(layoutbench_spot, value);
    return *value;
  }

  LAYOUTBENCH_DETAIL_INLINE const StructReference& operator=(const LayoutbenchValue& value) const {
    static_assert(!std::is_const_v<T>, "this is a View<const Record, Layout>, which only reads");
    ValueAt<LayoutbenchValue, First, Spot>::write(layoutbench_spot, value);
    return *this;
  }

  LAYOUTBENCH_DETAIL_INLINE const StructReference& operator=(const StructReference& other) const {
    return *this = other.operator LayoutbenchValue();
  }

  template <class Usual>
  requires(layoutbench_kept&& std::is_same_v<Usual, LayoutbenchUsual>)
      LAYOUTBENCH_DETAIL_INLINE const StructReference&
      operator=(const Usual& other) const {
    const StructReference same(other);
    return *this = same;
  }

  LAYOUTBENCH_DETAIL_INLINE auto operator&() const&& { return pointer_to<T>(layoutbench_spot); }
  LAYOUTBENCH_DETAIL_INLINE auto operator&() const& {
    using Pointer = decltype(pointer_to<T>(layoutbench_spot));
    return NamedPointer<Pointer, StructReference>(pointer_to<T>(layoutbench_spot), this);
  }

  LAYOUTBENCH_DETAIL_INLINE operator LayoutbenchValue() {
    if constexpr (!serves_cub) {
      refuse_copy<T>();
    }
    return static_cast<const StructReference&>(*this).operator LayoutbenchValue();
  }

  template <class Other>
  requires(!layoutbench_kept) LAYOUTBENCH_HD const StructReference& operator=(Other&& /*other*/) {
    refuse_copy<T>();
    return *this;
  }

  template <class Other>
  requires(!layoutbench_kept && std::is_same_v<std::remove_reference_t<Other>, StructReference>)
      LAYOUTBENCH_HD const StructReference&
      operator=(Other&& /*other*/) const {
    refuse_copy<T>();
    return *this;
  }

  template <std::same_as<LayoutbenchValue> Struct>
  requires std::is_class_v<Struct> LAYOUTBENCH_HD operator Struct&() const {
    refuse_reference<T>();
  }

  /// `std::invoke` tries this for a pointer to a member.
  LAYOUTBENCH_HD T& operator*() const { refuse_member_pointer<T>(); }
  // NOLINTEND(google-explicit-constructor, misc-unconventional-assign-operator)

  Spot layoutbench_spot;

 private:
  template <Index... N>
  LAYOUTBENCH_DETAIL_INLINE StructReference(const Spot& spot, ColumnList<N...> /*members*/)
      : MemberReferences<T, First, Spot>::Type{MemberReferences<T, First, Spot>::template member<N>(
            spot)...},
        layoutbench_spot(spot) {}
};

}  // namespace layoutbench::detail
