// Bodies for test_generated_code.py, which reads the PTX of their kernels.

#include <layoutbench/for_each.hpp>

namespace bodies {

using namespace layoutbench;
using namespace layoutbench::detail;

struct Strut {
  float length, rest;
};
struct Truss {
  float load;
  Strut struts[2];
  double spare[2];
};
LAYOUTBENCH_RECORD(Strut, length, rest);
LAYOUTBENCH_RECORD(Truss, load, struts, spare);

/// Leaves half the columns of `struts` alone.
struct Bend {
  using Record = Truss;
  using Reads = Fields<&Truss::load>;
  using Updates = Fields<&Truss::struts>;

  LAYOUTBENCH_HD void operator()(Truss& t) const {
    for (Strut& strut : t.struts) {
      strut.length += t.load;
    }
  }
};

struct Ball {
  float3 place, speed;
  float mass;
};
LAYOUTBENCH_RECORD(Ball, place, speed, mass);

struct Bounce {
  using Record = Ball;
  using Updates = Fields<&Ball::place, &Ball::speed>;
  struct Params {
    float3 pull;
  };

  LAYOUTBENCH_HD static float3 plus(float3 a, float3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }

  LAYOUTBENCH_HD void operator()(Ball& b, const Params& p) const {
    b.speed = plus(b.speed, p.pull);
    b.place = plus(b.place, b.speed);
    if (b.place.y < 0) {
      b.speed = {-b.speed.x, -b.speed.y, -b.speed.z};
    }
  }
};

struct Throw {
  using Record = Ball;
  using Reads = Fields<&Ball::place, &Ball::mass>;
  using Writes = Fields<&Ball::speed>;

  LAYOUTBENCH_HD void operator()(Ball& b) const {
    b.speed = {b.place.x + b.mass, b.place.y + b.mass, b.place.z + b.mass};
  }
};

struct Describe {
  using Record = Ball;
  using Reads = Fields<&Ball::place, &Ball::speed, &Ball::mass>;

  LAYOUTBENCH_HD Ball operator()(const Ball& b) const { return {b.speed, b.place, b.mass}; }
};

template <class W, class Layout, class Path>
void add(std::vector<RouteCode>& all) {
  using Measured = Kernel<W, Layout, Path>;
  using Shipped = Kernel<W, Layout, Path, true, false>;
  all.insert(all.end(),
             {Argument::code<Measured>(), Symbol::code<Measured>(), Argument::code<Shipped>()});
}

template <class W, class... Layouts>
void add_all(std::vector<RouteCode>& all) {
  (add<W, Layouts, Scalar>(all), ...);
  (add<W, Layouts, Tuned>(all), ...);
}

void instantiate(std::vector<RouteCode>& all) {
  add_all<Bend, Soa, Aosoa32, Pitched>(all);
  add_all<Bounce, Aos, Soa, Pitched>(all);
  add_all<Throw, Aos>(all);
  add_all<Describe, Aos, Soa>(all);
}

}  // namespace bodies
