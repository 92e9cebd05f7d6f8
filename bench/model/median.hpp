#pragma once

#include <algorithm>
#include <vector>

namespace layoutbench::detail {

/// 0 for no values.
inline double median(std::vector<double> values) {
  if (values.empty()) {
    return 0;
  }
  std::sort(values.begin(), values.end());
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace layoutbench::detail
