#pragma once

#include <layoutbench/layouts/aosoa.hpp>

namespace layoutbench {

/// Tiles of 128 records with SoA inside: a warp that loads four floats a lane takes one whole
/// array of a tile.
struct Aosoa128 : Aosoa<128> {
  static constexpr const char* name = "aosoa128";
};

}  // namespace layoutbench
