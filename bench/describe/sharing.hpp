#pragma once

// Layouts and paths that come to the same machine code, which then is compiled once.

#include <layoutbench/kernels/paths/kernel.hpp>

namespace layoutbench::detail {

/// The first layout that places a record as `Layout` does. With scalar members, `PerMember` is
/// `Soa`.
template <class Record, class Layout, class First, class... Rest>
constexpr auto first_alike(TypeList<First, Rest...> /*layouts*/) {
  if constexpr (same_scheme<Record, First, Layout>) {
    return Tag<First>{};
  } else {
    return first_alike<Record, Layout>(TypeList<Rest...>{});
  }
}

template <class Record, class Layout, class Layouts>
using FirstAlike = decltype(untag(first_alike<Record, Layout>(Layouts{})));

/// Whether `Tuned` finds nothing to improve: it takes the same loop, and no access gets wider.
template <class W, class Layout, bool OnDevice>
constexpr bool tuned_is_scalar() {
  using Tuning = Kernel<W, Layout, Tuned, OnDevice>;
  bool same = std::is_same_v<typename Tuning::Loop, DirectLoop<W, typename Tuning::View>>;
  for (const ColumnGroup& group : scheme_of<Layout, RecordOf<W>>.groups) {
    same &= widest_word(group.stride_bytes) <= group.alignment;
  }
  return same;
}

/// The kernel that serves for one of `Layouts` on a path. Unless the record is wide each has its
/// own, so that a profiler shows it by that name.
template <class W, class Layout, class Path, bool OnDevice, class Layouts>
constexpr auto serving_kernel() {
  if constexpr (!WideRecord<W>) {
    return Tag<Kernel<W, Layout, Path, OnDevice>>{};
  } else {
    using Alike = FirstAlike<RecordOf<W>, Layout, Layouts>;
    using Taken = std::conditional_t<tuned_is_scalar<W, Alike, OnDevice>(), Scalar, Path>;
    return Tag<Kernel<W, Alike, Taken, OnDevice>>{};
  }
}

}  // namespace layoutbench::detail
