#pragma once

// What the families that cross the bus have in common.

#include "bench/families/families.hpp"

namespace layoutbench::detail {

const Memory& pinned_memory();
const Memory& pageable_memory();

inline constexpr const char* directions[] = {"h2d", "d2h"};

/// A group with no cells yet, whose cells each move about so many bytes.
Group bus_group(Key key, Index bytes);

/// From the host's site to the device's for `h2d`, and the other way for `d2h`.
Move bus_move(std::string_view direction, Site host, Site device);

/// One `cudaMemcpyAsync` or `cudaMemcpy2DAsync` for each region, whatever the memory.
Mover plain_memcpy(Arena& arena);

void add_transfer_group(Catalogue& catalogue, const Variant& variant, Size size);
/// Which presets hold the cells of a layout in pinned or pageable memory.
using BusReach = const std::function<Reach(const LayoutInfo& layout, bool pinned)>&;

void add_collection_transfer_group(Catalogue& catalogue, const Cargo& cargo, BusReach reach);
void add_bus_convert_group(Catalogue& catalogue, const Cargo& cargo, BusReach reach);
void add_step_group(Catalogue& catalogue, const Variant& variant, Index count);

}  // namespace layoutbench::detail
