// Correct bodies on members of class type, each beside a twin that is wrong in one number.

#ifdef __NVCC__
#include <thrust/complex.h>
// glm marks defaulted functions for the device, of which nvcc warns.
#pragma nv_diag_suppress 20012
#endif
#if __has_include(<glm/glm.hpp>)
#include <glm/glm.hpp>
#endif

#include "tests/support/narrow.hpp"
#include "tests/support/twins.hpp"

namespace class_members {

using namespace layoutbench;

class Vector {
 public:
  LAYOUTBENCH_HD Vector(double x, double y, double z) : e_{x, y, z} {}

  LAYOUTBENCH_HD Vector operator+(const Vector& other) const {
    return {e_[0] + other.e_[0], e_[1] + other.e_[1], e_[2] + other.e_[2]};
  }
  LAYOUTBENCH_HD Vector operator*(float scale) const {
    return {e_[0] * scale, e_[1] * scale, e_[2] * scale};
  }

 private:
  double e_[3];
};

/// Nobody describes it, and its padding holds whatever a temporary leaves there.
struct Hit {
  Vector normal;
  std::int16_t bounces;
  float distance;

  LAYOUTBENCH_HD Hit operator+(const Hit& other) const {
    return {normal + other.normal, static_cast<std::int16_t>(bounces + 1),
            distance + other.distance};
  }
  LAYOUTBENCH_HD Hit operator*(float scale) const { return {normal * scale, 0, distance * scale}; }
};

template <class T>
struct Pair {
  T value, rate;
};
LAYOUTBENCH_RECORD(Pair<Vector>, value, rate);
LAYOUTBENCH_RECORD(Pair<Hit>, value, rate);
#ifdef GLM_VERSION
LAYOUTBENCH_RECORD(Pair<glm::vec3>, value, rate);
#endif
#ifdef __NVCC__
LAYOUTBENCH_RECORD(Pair<thrust::complex<float>>, value, rate);
#endif

template <class T>
struct Advance {
  using Record = Pair<T>;
  using Reads = Fields<&Record::rate>;
  using Updates = Fields<&Record::value>;
  struct Params {
    float dt = 0.1F;
  };

  LAYOUTBENCH_HD void operator()(Record& r, const Params& p) const {
    r.value = r.value + r.rate * p.dt;
  }

  struct Wrong {
    LAYOUTBENCH_HD void operator()(Record& r, Index index) const {
      Advance{}(r, {index == 50 ? 0.101F : 0.1F});
    }
  };

  static auto twins() { return twins::on_aos<Advance, Wrong>("wrong"); }
};

[[maybe_unused]] const bool added[] = {
#ifdef __NVCC__
    narrow::add_small<Advance<thrust::complex<float>>>("complex"),
#endif
#ifdef GLM_VERSION
    narrow::add_small<Advance<glm::vec3>>("glm"),
#endif
    narrow::add_small<Advance<Vector>>("own_vector"),
    narrow::add_small<Advance<Hit>>("mixed_struct")};

}  // namespace class_members
