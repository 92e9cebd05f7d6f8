#define LAYOUTBENCH_DETAIL_SEARCH
// clang-format off
#include "workload.cu"  // NOLINT(bugprone-suspicious-include)
#include <layoutbench/bench/describe/search.hpp>
LAYOUTBENCH_DETAIL_SEARCH_WITH(
  layoutbench::detail::TypeList<>,
  layoutbench::detail::Trying<Fall<0>,
    layoutbench::Aos,
    layoutbench::Soa,
    layoutbench::Split,
    layoutbench::Groups<
      layoutbench::Padded<layoutbench::Fields<&Seed::kind, &Seed::mass>>,
      layoutbench::Fields<&Seed::place>>>,
  layoutbench::detail::Trying<Garden,
    layoutbench::detail::TypeList<layoutbench::Aos, layoutbench::Aos>,
    layoutbench::detail::TypeList<
      layoutbench::Groups<layoutbench::Fields<&Seed::mass, &Seed::plot>>,
      layoutbench::Aosoa<2>>>)
