// Global names that the library also uses inside its own namespaces, in every route and layout.

#include <layoutbench/benchmark.hpp>

// clang-format off
struct Position { float a; };
struct Shape { float b; };
struct Frame { float c; };
struct Job { float d; };
struct Group { float e; };
struct Plan { float f; };
struct Index { float g; };
namespace detail { struct Kernel { float h; }; }
// clang-format on

struct Slot : Position, Shape, Frame, Job, Group, Plan, Index, detail::Kernel {
  float sum;
};
LAYOUTBENCH_RECORD(Slot, a, b, c, d, e, f, g, h, sum);

/// The members stand in the name of each kernel, both through this type and through `split`.
template <auto... Members>
struct Task {
  using Record = Slot;
  using Reads = layoutbench::Fields<Members...>;
  using Updates = layoutbench::Fields<&Slot::sum>;

  LAYOUTBENCH_HD void operator()(Slot& slot) const { slot.sum += ((slot.*Members) + ...); }
};

using Sweep = Task<&Slot::a, &Slot::b, &Slot::c, &Slot::d, &Slot::e, &Slot::f, &Slot::g, &Slot::h>;
LAYOUTBENCH_WORKLOAD(Sweep, "names");
