#pragma once

#include <algorithm>
#include <functional>
#include <layoutbench/layouts/detail/basics.hpp>
#include <vector>

namespace layoutbench::detail {

/// Calls `work(first, count)` on all cores for slices of `total` items. The slices do not depend on
/// the number of cores. An exception of any call is thrown once all have ended.
void for_slices(Index total, Index slice, const std::function<void(Index, Index)>& work);

/// Sorts on all cores.
template <class T>
void sort_in_parallel(std::vector<T>& items) {
  Index run = Index{1} << 16U;
  for_slices(items.size(), run, [&](Index first, Index count) {
    std::sort(items.data() + first, items.data() + first + count);
  });
  for (; run < items.size(); run *= 2) {
    for_slices(items.size(), 2 * run, [&](Index first, Index count) {
      T* const start = items.data() + first;
      std::inplace_merge(start, start + std::min(run, count), start + count);
    });
  }
}

}  // namespace layoutbench::detail
