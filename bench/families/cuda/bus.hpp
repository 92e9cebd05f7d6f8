#pragma once

// What the families that cross the bus have in common.

#include "bench/families/families.hpp"

namespace layoutbench::detail {

const Memory& pinned_memory();
const Memory& pageable_memory();

enum class Direction { to_device, to_host };
inline constexpr Direction directions[] = {Direction::to_device, Direction::to_host};

inline const char* name_of(Direction direction) {
  return direction == Direction::to_device ? "h2d" : "d2h";
}

/// A group with no cells yet, whose cells each move about so many bytes.
Group bus_group(Key key, Index bytes);

Move bus_move(Direction direction, Site host, Site device);

/// One `cudaMemcpyAsync` or `cudaMemcpy2DAsync` for each region, whatever the memory.
Mover plain_memcpy(Workspace& workspace);

/// Which presets hold the copies of a layout from or to pinned or pageable memory.
Reach bus_reach(const Payload& payload, const LayoutInfo& layout, bool pinned);

void add_transfer_group(Catalogue& catalogue, const Payload& payload, Size size);
void add_bus_convert_group(Catalogue& catalogue, const Payload& payload);
void add_step_group(Catalogue& catalogue, const Scenario& scenario, Index count);

}  // namespace layoutbench::detail
