#pragma once

#include <layoutbench/layouts/detail/address/interleaved_view.hpp>

namespace layoutbench::detail {

/// The first plane of an interleaved view, held in shared memory with `Stride` bytes to a record.
template <class View, Index Stride>
struct SharedView : View {
  template <Index P>
  static constexpr Index word_bytes = widest_word(Stride);

  uint4* tile;

  __device__ explicit SharedView(uint4* shared) : View{}, tile(shared) {}

  template <Index P>
  LAYOUTBENCH_DETAIL_INLINE std::byte* element(const Position& at) const {
    return reinterpret_cast<std::byte*>(tile) + static_cast<unsigned>(at.index) * unsigned{Stride};
  }
};

}  // namespace layoutbench::detail
