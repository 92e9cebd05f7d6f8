// What a build without nvcc has in place of this folder.

#include "bench/families/families.hpp"

namespace layoutbench::detail {

void add_bus_groups(Catalogue& /*catalogue*/, const Variant& /*variant*/) {}
void add_bus_ceilings(Catalogue& /*catalogue*/, Group& /*group*/) {}
void add_collection_bus_groups(Catalogue& /*catalogue*/, const Cargo& /*cargo*/) {}
void add_conversion_baselines(Group& /*group*/, const Cargo& /*cargo*/) {}

}  // namespace layoutbench::detail
