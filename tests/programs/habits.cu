// Correct bodies with the habits of hand-written CUDA, and bodies that notice stale inputs.

#include <cmath>
#include <cstdlib>

#include "tests/support/narrow.hpp"

namespace habits {

using namespace layoutbench;

struct Ember {
  float heat, age;
  std::uint8_t stage;
  double trail[2];
};
LAYOUTBENCH_RECORD(Ember, heat, age, stage, trail);

struct OnEmbers {
  using Record = Ember;
  using Reads = Fields<&Ember::age>;
  using Updates = Fields<&Ember::heat>;
};

struct AllNan : OnEmbers {
  LAYOUTBENCH_HD void operator()(Ember& e) const { e.heat += sqrtf(-e.age); }
};

/// Only the last record gets a number.
struct MostlyNan : OnEmbers {
  LAYOUTBENCH_HD void operator()(Ember& e, const Place& at) const {
    e.heat += sqrtf(at.index + 1 == at.count ? e.age : -e.age);
  }
};

/// Crashes if a launch gets any value that an earlier one has left.
struct Fresh {
  using Record = Ember;
  using Updates = Fields<&Ember::heat, &Ember::stage, &Ember::trail>;

  LAYOUTBENCH_HD void operator()(Ember& e) const {
    if (e.heat > 100 || e.stage > 100 || e.trail[0] > 100 || e.trail[1] > 100) {
#ifdef __CUDA_ARCH__
      __trap();
#else
      std::abort();
#endif
    }
    e.heat += 1000;
    e.stage += 101;
    e.trail[0] += 1000;
    e.trail[1] += 1000;
  }
};

struct FreshColumns : Fresh {
  static constexpr bool grid = true;
  static constexpr Index columns = 3;
  static Index width(const Setup& /*setup*/) { return 37; }
};

#ifdef __NVCC__
struct DeviceBody : OnEmbers {
  __device__ void operator()(Ember& e) const { e.heat *= __expf(-e.age); }
};

__device__ inline float decay(float age) { return __expf(-age); }

struct DeviceHelper : OnEmbers {
  __device__ void operator()(Ember& e, const auto& at) const {
    e.heat *= decay(at.load(at.count - 1 - at.index).age);
  }
};

/// Its mistake is named although the body cannot run on the host.
struct DeviceUndeclared : DeviceBody {
  using Reads = Fields<>;
};

__constant__ float cooling;

#pragma nv_diag_suppress 20091
/// It compiles for the host too, where it would read zero.
struct OwnConstant : OnEmbers {
  struct Params {};

  static void prepare(Params& /*p*/, Setup& /*setup*/) {
    const float rate = 0.25F;
    cudaMemcpyToSymbol(cooling, &rate, sizeof(rate));
  }

  LAYOUTBENCH_HD void operator()(Ember& e, const Params& /*p*/) const {
    e.heat -= 1 + cooling * e.age;
  }
};
#endif

[[maybe_unused]] const bool added[] = {
#ifdef __NVCC__
    narrow::add_small<DeviceBody>("device_body"),
    narrow::add_small<DeviceHelper>("device_helper"),
    narrow::add_small<DeviceUndeclared>("device_undeclared"),
    narrow::add_small<OwnConstant>("own_constant"),
#endif
    narrow::add_small<AllNan>("all_nan"),
    narrow::add_small<MostlyNan>("mostly_nan"),
    narrow::add<Fresh, detail::AllLayouts, detail::TypeList<detail::Tuned>>("fresh"),
    narrow::add<FreshColumns, detail::AllLayouts, detail::TypeList<detail::Scalar>>(
        "fresh_columns")};

}  // namespace habits
