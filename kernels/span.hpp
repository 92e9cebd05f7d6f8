#pragma once

#include <cassert>
#include <concepts>
#include <layoutbench/layouts/detail/basics.hpp>

namespace layoutbench {

/// A plain array with its length, on the host or the device. It is what a program's `step` gets for
/// a type that has no `LAYOUTBENCH_RECORD`, and it converts to the pointer that a kernel takes.
template <class T>
class Span {
 public:
  Span() = default;
  LAYOUTBENCH_HD Span(T* data, Index size) : data_(data), size_(size) {}

  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE T* data() const { return data_; }
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE Index size() const { return size_; }
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE T* begin() const { return data_; }
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE T* end() const { return data_ + size_; }

  /// A template, so that it is a better match than the pointer's own `[]` for any integer.
  template <std::integral Integer>
  LAYOUTBENCH_DETAIL_INLINE T& operator[](Integer index) const {
    assert(static_cast<Index>(index) < size_ && "the index is past the end of the array");
    return data_[index];
  }

  LAYOUTBENCH_DETAIL_INLINE T* operator->() const { return data_; }
  // NOLINTNEXTLINE(google-explicit-constructor)
  LAYOUTBENCH_DETAIL_INLINE operator T*() const { return data_; }

 private:
  T* data_ = nullptr;
  Index size_ = 0;
};

}  // namespace layoutbench
