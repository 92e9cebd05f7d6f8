// Bodies in which the last bit of a multiply-add decides an integer or a branch. Each has a twin
// that fuses it, one that does not, and one that is really wrong.

#include <cmath>

#include "tests/support/narrow.hpp"
#include "tests/support/twins.hpp"

namespace rounding {

using namespace layoutbench;

struct Mote {
  float x, v;
  int cell;
};
LAYOUTBENCH_RECORD(Mote, x, v, cell);

enum class Way { compilers, fused, unfused };

template <Way How>
LAYOUTBENCH_HD float multiply_add(float a, float b, float c) {
  if constexpr (How == Way::unfused) {
    const volatile float product = a * b;
    return product + c;
  } else {
    return How == Way::fused ? fmaf(a, b, c) : a * b + c;
  }
}

/// Every other mote lands on the edge of a cell.
struct FindCell {
  static void init(Mote& m, Index index) {
    m.x = index % 2 == 0 ? m.x : static_cast<float>(1 + index % 8) / 256 - m.v * 0.1F;
  }

  template <Way How>
  LAYOUTBENCH_HD static void step(Mote& m) {
    m.x = multiply_add<How>(m.v, 0.1F, m.x);
    m.cell = static_cast<int>(m.x * 256);
  }
};

/// Every other mote lands on the edge of a periodic box.
struct Wrap {
  static void init(Mote& m, Index index) { m.x = index % 2 == 0 ? m.x : -m.v * 0.1F; }

  template <Way How>
  LAYOUTBENCH_HD static void step(Mote& m) {
    m.x = multiply_add<How>(m.v, 0.1F, m.x);
    m.x += m.x < 0 ? 2.0F : 0.0F;
    m.cell = 0;
  }
};

/// Rounding adds up over hundreds of steps, and decides how many there are.
struct Converge {
  static void init(Mote& /*m*/, Index /*index*/) {}

  template <Way How>
  LAYOUTBENCH_HD static void step(Mote& m) {
    for (m.cell = 0; m.cell < 1000 && fabsf(m.x - m.v) > 1e-3F; ++m.cell) {
      m.x = multiply_add<How>(0.02F, m.v - m.x, m.x);
    }
  }
};

template <class Rule>
struct Move {
  using Record = Mote;
  using Reads = Fields<&Mote::v>;
  using Updates = Fields<&Mote::x>;
  using Writes = Fields<&Mote::cell>;
  struct Params {};

  static void init(Mote& m, const Place& at, Random& /*random*/) { Rule::init(m, at.index); }

  LAYOUTBENCH_HD void operator()(Mote& m, const Params& /*p*/) const {
    Rule::template step<Way::compilers>(m);
  }

  template <Way How, int Error = 0>
  struct Twin {
    LAYOUTBENCH_HD void operator()(Mote& m, Index index) const {
      Rule::template step<How>(m);
      m.cell += index == 2000 ? Error : 0;
    }
  };

  static auto twins() {
    auto all = twins::on_aos<Move, Twin<Way::fused, 1>>("wrong");
    std::ranges::copy(twins::on_aos<Move, Twin<Way::fused>>("fused"), std::back_inserter(all));
    std::ranges::copy(twins::on_aos<Move, Twin<Way::unfused>>("unfused"), std::back_inserter(all));
    return all;
  }

  /// Says how many motes the two ways tell apart, so that a test knows that there are some.
  static void prepare(Params& /*p*/, Setup& setup) {
    Random random = setup.random();
    int flips = 0;
    for (Index i = 0; i < setup.count(); ++i) {
      Mote a{static_cast<float>(random.uniform(0.5, 1.5)),
             static_cast<float>(random.uniform(0.5, 1.5)), 0};
      Rule::init(a, i);
      Mote b = a;
      Rule::template step<Way::fused>(a);
      Rule::template step<Way::unfused>(b);
      flips += a.cell != b.cell || fabsf(a.x - b.x) > 1 ? 1 : 0;
    }
    std::printf("%d flips\n", flips);
  }
};

[[maybe_unused]] const bool added[] = {narrow::add_small<Move<FindCell>>("find_cell"),
                                       narrow::add_small<Move<Wrap>>("wrap"),
                                       narrow::add_small<Move<Converge>>("converge")};

}  // namespace rounding
