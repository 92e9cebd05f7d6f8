#pragma once

#include "bench/backend/backend.hpp"
#include "bench/backend/cuda/recorder.hpp"
#include "bench/describe/registry.hpp"
#include "bench/trace/trace.hpp"

namespace layoutbench::detail {

/// Records a body's launch or a program's step in `soa`, on the scalar path. Throws `Error`.
Trace record_variant(Recorder& recorder, Backend& backend, const Variant& variant, Index count,
                     Index seed);

}  // namespace layoutbench::detail
