#pragma once

#include <layoutbench/layouts/detail/address/mapping.hpp>
#include <layoutbench/layouts/detail/memory/cuda_handles.hpp>

namespace layoutbench::detail {

/// Copies between two mappings of one layout, in any memory, with one CUDA call for each region.
inline void copy_regions(const Mapping& from, const Mapping& to, Stream stream) {
  for (Index r = 0; r < from.regions.size(); ++r) {
    const Region& source = from.regions[r];
    const Region& target = to.regions[r];
    if (source.pitched || target.pitched) {
      LAYOUTBENCH_DETAIL_CUDA(cudaMemcpy2DAsync(target.base, target.pitch_bytes, source.base,
                                                source.pitch_bytes, source.row_bytes, source.rows,
                                                cudaMemcpyDefault, stream));
    } else {
      LAYOUTBENCH_DETAIL_CUDA(cudaMemcpyAsync(target.base, source.base, source.span_bytes(),
                                              cudaMemcpyDefault, stream));
    }
  }
}

}  // namespace layoutbench::detail
