#pragma once

// Each family offers its groups to the catalogue, which keeps those that the plan selects.

#include "bench/families/catalogue.hpp"
#include "bench/measure/arena.hpp"

namespace layoutbench::detail {

Group ceiling_group(Catalogue& catalogue);
void add_kernel_groups(Catalogue& catalogue, const Variant& variant);
/// Conversions on the device, between `aos` and every other layout.
void add_convert_groups(Catalogue& catalogue, const Variant& variant, Reach reach);

// These need CUDA.
void add_bus_ceilings(Catalogue& catalogue, Group& group);
/// The families `transfer` and `step`, and conversions across the bus.
void add_bus_groups(Catalogue& catalogue, const Variant& variant);
void add_conversion_baselines(Group& group, const SharedArena& arena, const Variant& variant,
                              Index count);

/// What one miss fetches from DRAM: the largest stride at which a pass over a buffer still takes as
/// long as one that touches every sector.
Index measure_fetch_bytes(Backend& backend);

/// Records that are one `double`, or one 16-bit word: plain bytes for a copy to move.
const Variant& plain_words();
const Variant& plain_halfwords();

/// A guess at the seconds for so many bytes on the device, for the progress line.
inline double device_effort(const Catalogue& catalogue, Index bytes) {
  return static_cast<double>(bytes) / (catalogue.device().is_cuda() ? 5e11 : 2e9);
}

}  // namespace layoutbench::detail
