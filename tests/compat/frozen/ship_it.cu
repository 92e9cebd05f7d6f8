// The winner in a program of your own, with no benchmark in it. It needs only headers.

#include <cstdio>
#include <layoutbench/for_each.hpp>
#include <vector>

struct Body {
  float x, y, vx, vy, m;
};
LAYOUTBENCH_RECORD(Body, x, y, vx, vy, m);

// The one line that chooses the layout. Try Aos, Aosoa128 or Pitched.
using Layout = layoutbench::Soa;

struct Drift {
  using Record = Body;
  using Reads = layoutbench::Fields<&Body::vx, &Body::vy>;
  using Updates = layoutbench::Fields<&Body::x, &Body::y>;
  struct Params {
    float dt;
  };

  LAYOUTBENCH_HD void operator()(Body& b, const Params& p) const {
    b.x += b.vx * p.dt;
    b.y += b.vy * p.dt;
  }
};

int main() try {
  std::vector<Body> bodies(1000000, Body{0, 0, 1, 2, 1});

  // On the device under nvcc, and on the host under any other compiler.
  layoutbench::Buffer<Body, Layout> data(bodies.size());
  layoutbench::copy(bodies, data);
  for (int step = 0; step < 8; ++step) {
    layoutbench::for_each<Drift>(data, {0.25F});
  }
  layoutbench::copy<Drift::Updates>(data, bodies);

  std::printf("the last body is at %g, %g\n", bodies.back().x, bodies.back().y);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
