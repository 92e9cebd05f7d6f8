// Small applications in one program, since nvcc takes seconds for each file.
//
//     cases NAME
//     cases empty_launches [COUNT]
//     cases many_kernels [GIGABYTES]

#include <string_view>

#include "cases/accesses.hpp"
#include "cases/conduct.hpp"
#include "cases/graphs.hpp"
#include "cases/grids.hpp"
#include "cases/mixes.hpp"
#include "cases/plain.hpp"
#include "cases/pointers.hpp"
#include "cases/scale.hpp"

struct Case {
  std::string_view name;
  void (*run)();
};

constexpr Case cases[] = {
    {"in_argument", pointers::in_argument},
    {"in_device_struct", pointers::in_device_struct},
    {"in_lambda", pointers::in_lambda},
    {"in_constant", pointers::in_constant},
    {"in_symbol", pointers::in_symbol},
    {"table_of_blocks", grids::table_of_blocks},
    {"pitched_rows", grids::pitched_rows},
    {"swapped", grids::swapped},
    {"reallocated", grids::reallocated},
    {"scattered", plain::separate<true>},
    {"nearby", plain::separate<false>},
    {"pool", plain::pool},
    {"asynchronous", plain::asynchronous},
    {"managed", plain::managed},
    {"table_apart", plain::table<true>},
    {"table_together", plain::table<false>},
    {"lattice", plain::lattice},
    {"rows", plain::rows},
    {"odd_grid", plain::grid<false>},
    {"pitched_grid", plain::grid<true>},
    {"captured_graph", graphs::captured},
    {"built_graph", graphs::built},
    {"dependent_graph", graphs::dependent},
    {"member_index", accesses::member_index},
    {"helper", accesses::helper},
    {"generic", accesses::generic},
    {"two_arrays", accesses::two_arrays},
    {"two_types", accesses::two_types},
    {"queue", accesses::queue},
    {"sums", accesses::sums},
    {"mostly_warm", mixes::mostly_warm},
    {"mostly_gather", mixes::mostly_gather},
    {"partly_without_ptx", mixes::partly_without_ptx},
    {"texture", mixes::texture},
    {"ranges", mixes::ranges},
    {"simple", [] { conduct::simple(); }},
    {"mostly_idle", conduct::mostly_idle},
    {"no_kernel", conduct::no_kernel},
    {"crash", conduct::crash},
    {"endless", conduct::endless},
    {"files", conduct::files},
    {"own_cupti", conduct::own_cupti},
    {"pinned", conduct::pinned},
    {"never_idle", conduct::never_idle},
    {"secret", conduct::secret},
    {"markup", markup},
};

int main(int argc, char** argv) {
  const std::string_view name = argc > 1 ? argv[1] : "";
  const auto size_or = [&](double usual) {
    return argc > 2 ? std::strtod(argv[2], nullptr) : usual;
  };
  if (name == "empty_launches") {
    scale::empty_launches(size_or(1e6));
    return 0;
  }
  if (name == "many_kernels") {
    scale::many_kernels(size_or(2));
    return 0;
  }
  for (const Case& each : cases) {
    if (each.name == name) {
      each.run();
      return 0;
    }
  }
  std::fputs("name one of the cases in cases.cu\n", stderr);
  return 2;
}
