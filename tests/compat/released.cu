// The frozen programs of earlier releases, as one program. Before it measures, it makes their
// calls.

#include <layoutbench/for_each.hpp>

// NOLINTBEGIN(bugprone-suspicious-include)
#include "frozen-0.3/documented.cu"
#include "frozen/cross_section.cu"
#include "frozen/documented.cu"
#include "frozen/particles.cu"
#include "frozen/splat.cu"
// NOLINTEND(bugprone-suspicious-include)

[[maybe_unused]] static const bool shipped =
    (documented::ship_all(), documented_0_3::ship_all(), true);
