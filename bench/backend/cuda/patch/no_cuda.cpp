// What a build without nvcc, or without LAYOUTBENCH_TRACE, has in place of the recorder.

#include <layoutbench/layouts/error.hpp>

#include "bench/backend/cuda/recorder.hpp"

namespace layoutbench::detail {

Recorder& start_recorder() {
  throw Error("this program was built without it; configure with -DLAYOUTBENCH_TRACE=ON");
}

}  // namespace layoutbench::detail
