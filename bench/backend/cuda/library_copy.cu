#include <layoutbench/layouts/detail/copy/bus_copy.hpp>

#include "bench/backend/cuda/library_copy.hpp"

namespace layoutbench::detail {

void library_copy(End from, End to, Index count, Stream stream) {
  copy_with_device({from.mapping, from.first}, from.on_device, {to.mapping, to.first}, to.on_device,
                   count, all_columns(from.mapping.record), stream);
}

}  // namespace layoutbench::detail
