// Gaussian splats, 59 floats each: a kernel that uses a few fields, one that updates all, and one
// that picks harmonics at run time.
//
//     scripts/run.sh examples/splat.cu

#include <layoutbench/benchmark.hpp>

#include "splat_twins.hpp"

struct Splat {
  float position[3], scale[3], rotation[4], opacity, harmonics[48];
};
LAYOUTBENCH_RECORD(Splat, position, scale, rotation, opacity, harmonics);

/// Moves each splat along its scale and fades it.
struct Update {
  using Record = Splat;
  using Reads = layoutbench::Fields<&Splat::scale>;
  using Updates = layoutbench::Fields<&Splat::position, &Splat::opacity>;
  struct Params {
    float step = 0.01F;
  };

  LAYOUTBENCH_HD void operator()(Splat& s, const Params& p) const {
    for (int axis = 0; axis < 3; ++axis) {
      s.position[axis] += p.step * s.scale[axis];
    }
    s.opacity += p.step * (0.5F - s.opacity);
  }

  static auto twins() { return by_hand::twins<by_hand::Kernel::update, Params>(); }
};
LAYOUTBENCH_WORKLOAD(Update, "splat");

/// Pulls every value towards 1, as an optimiser's regularisation would.
struct Regularise {
  using Record = Splat;
  using Updates = layoutbench::Fields<&Splat::position, &Splat::scale, &Splat::rotation,
                                      &Splat::opacity, &Splat::harmonics>;
  using Params = Update::Params;

  /// Every layout and the main routes are enough here.
  static constexpr bool brief = true;

  template <int Size>
  LAYOUTBENCH_HD static void pull(float (&values)[Size], float step) {
    for (float& value : values) {
      value += step * (1 - value);
    }
  }

  LAYOUTBENCH_HD void operator()(Splat& s, const Params& p) const {
    pull(s.position, p.step);
    pull(s.scale, p.step);
    pull(s.rotation, p.step);
    pull(s.harmonics, p.step);
    s.opacity += p.step * (1 - s.opacity);
  }

  static auto twins() { return by_hand::twins<by_hand::Kernel::regularise, Params>(); }
};
LAYOUTBENCH_WORKLOAD(Regularise, "splat_all");

/// Returns the brightness of one band. `s.harmonics[k]` would work too, but a run-time index moves
/// the local record to the stack; `get` reads the element where it lies.
struct Shade {
  using Record = Splat;
  using Reads = layoutbench::Fields<&Splat::opacity, &Splat::harmonics>;
  struct Params {
    unsigned band = 5;
  };

  static constexpr bool brief = true;
  /// The opacity, three of the 48 harmonics, and the result.
  static constexpr double useful_bytes = 20;

  LAYOUTBENCH_HD float operator()(const Splat& s, const Params& p, const auto& at) const {
    float sum = 0;
    for (unsigned colour = 0; colour < 3; ++colour) {
      sum += layoutbench::get<&Splat::harmonics>(at, at.index, 3 * p.band + colour);
    }
    return s.opacity * sum;
  }

  static auto twins() { return by_hand::twins<by_hand::Kernel::shade, Params>(); }
};
LAYOUTBENCH_WORKLOAD(Shade, "splat_band");
