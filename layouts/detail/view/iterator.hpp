#pragma once

#include <layoutbench/layouts/detail/basics.hpp>
#include <vector>  // The iterator tags, at a third of what <iterator> takes to compile.

namespace layoutbench::detail {

/// Walks `source[0]`, `source[1]`, ... It holds the source by value.
template <class Source, class Value>
class IndexIterator {
 public:
  // NOLINTBEGIN(readability-identifier-naming)
  using value_type = std::remove_const_t<Value>;
  using difference_type = std::ptrdiff_t;
  using reference = decltype(std::declval<const Source&>()[0]);
  using pointer = void;
  using iterator_category = std::random_access_iterator_tag;
  // NOLINTEND(readability-identifier-naming)

  IndexIterator() = default;
  LAYOUTBENCH_DETAIL_INLINE IndexIterator(const Source& source, Index index)
      : source_(source), index_(static_cast<difference_type>(index)) {}

  LAYOUTBENCH_DETAIL_INLINE reference operator*() const { return (*this)[0]; }
  LAYOUTBENCH_DETAIL_INLINE reference operator[](difference_type n) const {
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
  LAYOUTBENCH_DETAIL_INLINE difference_type operator-(const IndexIterator& other) const {
    return index_ - other.index_;
  }

  // Not operator<=>, whose result type is for the host alone.
  LAYOUTBENCH_DETAIL_INLINE bool operator==(const IndexIterator& b) const { return *this - b == 0; }
  LAYOUTBENCH_DETAIL_INLINE bool operator<(const IndexIterator& b) const { return *this - b < 0; }
  LAYOUTBENCH_DETAIL_INLINE bool operator>(const IndexIterator& b) const { return *this - b > 0; }
  LAYOUTBENCH_DETAIL_INLINE bool operator<=(const IndexIterator& b) const { return *this - b <= 0; }
  LAYOUTBENCH_DETAIL_INLINE bool operator>=(const IndexIterator& b) const { return *this - b >= 0; }

 private:
  Source source_{};
  difference_type index_ = 0;
};

}  // namespace layoutbench::detail
