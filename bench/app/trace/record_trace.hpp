#pragma once

#include "bench/backend/backend.hpp"
#include "bench/backend/cuda/recorder.hpp"
#include "bench/describe/registry.hpp"
#include "bench/traffic/trace.hpp"

namespace layoutbench::detail {

/// Records one launch in `soa`, on the scalar path if there is a choice. Throws `Error`.
Trace record_trace(Recorder& recorder, Backend& backend, const Scenario& scenario, Index count,
                   Index seed);

}  // namespace layoutbench::detail
