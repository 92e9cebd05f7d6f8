#pragma once

// Learns what a body really does, by running it on a few records with one field changed at a time.

#include "bench/check/record_runner.hpp"

namespace layoutbench::detail {

/// Throws an `Error` that names the record and the field if the body reads or writes one that it
/// has not declared. What a few records do not show is left to the full check.
void require_declared_fields(RecordRunner& runner);

/// The `Reads` that a body which reads other records needs of its own too. The compiler drops
/// the loads of the rest, so they move no bytes.
Selection own_reads_needed(RecordRunner& runner);

}  // namespace layoutbench::detail
