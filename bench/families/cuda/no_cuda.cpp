// What a build without nvcc has in place of this folder.

#include "bench/families/families.hpp"

namespace layoutbench::detail {

void add_bus_groups(Catalogue& /*catalogue*/, const Scenario& /*scenario*/) {}
void add_bus_ceilings(Catalogue& /*catalogue*/, Group& /*group*/) {}
void add_bus_copies(Catalogue& /*catalogue*/, const Payload& /*payload*/, Size /*size*/) {}
void add_conversion_baselines(Group& /*group*/, const Payload& /*payload*/) {}

}  // namespace layoutbench::detail
