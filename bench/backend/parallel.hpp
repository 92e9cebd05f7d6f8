#pragma once

#include <functional>
#include <layoutbench/layouts/detail/basics.hpp>

namespace layoutbench::detail {

/// Calls `work(first, count)` on all cores for slices of `total` items. The slices do not depend on
/// the number of cores. An exception of any call is thrown once all have ended.
void for_slices(Index total, Index slice, const std::function<void(Index, Index)>& work);

}  // namespace layoutbench::detail
