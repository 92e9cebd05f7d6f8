#pragma once

#include <layoutbench/layouts/aosoa.hpp>

namespace layoutbench {

/// Tiles of 32 records, one for each lane of a warp, with SoA inside. It streams like SoA from one
/// pointer and constant offsets, which spares registers when a record has many fields.
struct Aosoa32 : Aosoa<32> {
  static constexpr const char* name = "aosoa32";
};

}  // namespace layoutbench
