#pragma once

#include <layoutbench/layouts/detail/view/refusals.hpp>
#include <vector>  // The iterator tags, at a third of what <iterator> takes to compile.

namespace layoutbench::detail {

/// Keeps the object that `->` points to until the end of the statement.
template <class Reference>
struct Arrow {
  Reference reference;

  LAYOUTBENCH_DETAIL_INLINE auto* operator->() const { return __builtin_addressof(reference); }
};

/// What Thrust may keep in place of a `Reference`.
template <class Reference>
struct Keepable {
  using Type = Reference;
};

/// Acts as a pointer to `source[index]`. It holds the source by value, whose `origin()` tells it
/// from other sources and is null for none.
template <class Source, class Value>
class IndexIterator {
  using Element = decltype(std::declval<const Source&>()[0]);

 public:
  // NOLINTBEGIN(readability-identifier-naming)
  using value_type = std::remove_const_t<Value>;
  using difference_type = std::ptrdiff_t;
  using reference = typename Keepable<Element>::Type;
  using pointer = Arrow<Element>;
  using iterator_category = std::random_access_iterator_tag;
  // NOLINTEND(readability-identifier-naming)

  IndexIterator() = default;
  LAYOUTBENCH_DETAIL_INLINE IndexIterator(const Source& source, Index index)
      : source_(source), index_(static_cast<difference_type>(index)) {}

  // NOLINTBEGIN(google-explicit-constructor)
  LAYOUTBENCH_DETAIL_INLINE IndexIterator(std::nullptr_t /*none*/) {}

  /// One that writes converts to one that only reads.
  template <std::same_as<typename Source::Writing> Other>
  LAYOUTBENCH_DETAIL_INLINE IndexIterator(const IndexIterator<Other, value_type>& other)
      : source_{other.source_.all}, index_(other.index_) {}

  template <class T>
  LAYOUTBENCH_HD operator T*() const {
    refuse_pointer<T>();
  }
  // NOLINTEND(google-explicit-constructor)

  LAYOUTBENCH_DETAIL_INLINE explicit operator bool() const { return source_.origin() != nullptr; }

  LAYOUTBENCH_DETAIL_INLINE Element operator*() const& { return (*this)[0]; }
  /// In the check of copies it is an object again, and no reference to one. See `serves_cub`.
  LAYOUTBENCH_DETAIL_INLINE std::remove_reference_t<Element> operator*() const&& requires(
      serves_cub&& std::is_rvalue_reference_v<Element>) {
    __builtin_unreachable();
  }
  LAYOUTBENCH_DETAIL_INLINE pointer operator->() const { return {(*this)[0]}; }
  LAYOUTBENCH_DETAIL_INLINE Element operator[](difference_type n) const {
    return source_[static_cast<Index>(index_ + n)];
  }

  LAYOUTBENCH_DETAIL_INLINE IndexIterator& operator+=(difference_type n) {
    index_ += n;
    return *this;
  }
  LAYOUTBENCH_DETAIL_INLINE IndexIterator& operator-=(difference_type n) { return *this += -n; }
  LAYOUTBENCH_DETAIL_INLINE IndexIterator& operator++() { return *this += 1; }
  LAYOUTBENCH_DETAIL_INLINE IndexIterator& operator--() { return *this -= 1; }
  LAYOUTBENCH_DETAIL_INLINE IndexIterator operator++(int) { return ++*this - 1; }
  LAYOUTBENCH_DETAIL_INLINE IndexIterator operator--(int) { return --*this + 1; }

  LAYOUTBENCH_DETAIL_INLINE friend IndexIterator operator+(IndexIterator it, difference_type n) {
    return it += n;
  }
  LAYOUTBENCH_DETAIL_INLINE friend IndexIterator operator+(difference_type n, IndexIterator it) {
    return it += n;
  }
  LAYOUTBENCH_DETAIL_INLINE friend IndexIterator operator-(IndexIterator it, difference_type n) {
    return it -= n;
  }

  // Friends, so that either side may be a view. Not operator<=>, whose result is for the host
  // alone.
  using It = const IndexIterator&;
  LAYOUTBENCH_DETAIL_INLINE friend difference_type operator-(It a, It b) {
    return a.index_ - b.index_;
  }
  LAYOUTBENCH_DETAIL_INLINE friend bool operator==(It a, It b) {
    return a - b == 0 && a.source_.origin() == b.source_.origin();
  }
  LAYOUTBENCH_DETAIL_INLINE friend bool operator<(It a, It b) { return a - b < 0; }
  LAYOUTBENCH_DETAIL_INLINE friend bool operator>(It a, It b) { return a - b > 0; }
  LAYOUTBENCH_DETAIL_INLINE friend bool operator<=(It a, It b) { return a - b <= 0; }
  LAYOUTBENCH_DETAIL_INLINE friend bool operator>=(It a, It b) { return a - b >= 0; }

 private:
  template <class, class>
  friend class IndexIterator;

  Source source_{};
  difference_type index_ = 0;
};

/// The address of a member whose parts lie apart.
template <class T>
struct NoPointer {
  template <class Pointee>
  LAYOUTBENCH_HD operator Pointee*() const {  // NOLINT(google-explicit-constructor)
    refuse_pointer<Pointee>();
  }
  LAYOUTBENCH_HD T* operator->() const { refuse_pointer<T>(); }
  LAYOUTBENCH_HD T& operator*() const { refuse_pointer<T>(); }
};

/// `&r` for a reference object that has a name. Thrust hands each element to a functor as
/// `*(&r).get()`. An iterator cannot have that function, or Thrust would take it for contiguous.
template <class Pointer, class Reference>
class NamedPointer : public Pointer {
 public:
  using raw_pointer = const Reference*;                  // NOLINT(readability-identifier-naming)
  using reference = decltype(*std::declval<Pointer>());  // NOLINT(readability-identifier-naming)

  // NOLINTNEXTLINE(google-explicit-constructor)
  LAYOUTBENCH_DETAIL_INLINE NamedPointer(const Pointer& pointer, raw_pointer named = nullptr)
      : Pointer(pointer), named_(named) {}

  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE raw_pointer get() const { return named_; }

 private:
  raw_pointer named_;
};

}  // namespace layoutbench::detail
