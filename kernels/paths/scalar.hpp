#pragma once

#include <layoutbench/kernels/loops/direct.hpp>
#include <layoutbench/kernels/loops/pairs.hpp>

namespace layoutbench::detail {

/// A record per thread, as people first write it.
struct Scalar {
  static constexpr const char* name = "scalar";

  template <class W, class Layout, bool OnDevice>
  static constexpr auto choose() {
    using View = typename Layout::template View<RecordOf<W>>;
    if constexpr (Pairwise<W>) {
      return Tag<PairsLoop<W, View>>{};
    } else {
      return Tag<DirectLoop<W, View>>{};
    }
  }
};

}  // namespace layoutbench::detail
