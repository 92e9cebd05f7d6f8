// The Euler equations on an unstructured mesh: each cell sums the fluxes from four neighbours, and
// then takes a time step. It shows `on.for_each`: the library launches the bodies, so it times each
// of them, tries every route for their arguments, and can run them on the host too.
//
//     scripts/run.sh examples/programs/flux.cu

#include <layoutbench/benchmark.hpp>

namespace flux {

using layoutbench::Index;

struct State {
  float density, momentum[3], energy;
};
LAYOUTBENCH_RECORD(State, density, momentum, energy);

struct Geometry {
  unsigned neighbour[4];
  float normal[4][3];
};
LAYOUTBENCH_RECORD(Geometry, neighbour, normal);

/// `a + k * b`.
LAYOUTBENCH_HD inline State add(State a, float k, const State& b) {
  a.density += k * b.density;
  for (int axis = 0; axis < 3; ++axis) {
    a.momentum[axis] += k * b.momentum[axis];
  }
  a.energy += k * b.energy;
  return a;
}

/// What a gas in state `s` carries through a face with normal `n`.
LAYOUTBENCH_HD inline State carried(const State& s, const float (&n)[3]) {
  const float* const m = s.momentum;
#ifdef __CUDA_ARCH__
  const float volume = __fdividef(1, s.density);
#else
  const float volume = 1 / s.density;
#endif
  const float pressure =
      0.4F * (s.energy - 0.5F * volume * (m[0] * m[0] + m[1] * m[1] + m[2] * m[2]));
  const float speed = volume * (m[0] * n[0] + m[1] * n[1] + m[2] * n[2]);
  return {speed * s.density,
          {speed * m[0] + pressure * n[0], speed * m[1] + pressure * n[1],
           speed * m[2] + pressure * n[2]},
          speed * (s.energy + pressure)};
}

/// The Lax-Friedrichs flux into a cell, over all its faces.
LAYOUTBENCH_HD inline State inflow(const State& own, const State (&others)[4], const Geometry& g) {
  State sum{};
  for (int face = 0; face < 4; ++face) {
    sum = add(sum, -0.5F,
              add(carried(own, g.normal[face]), 1, carried(others[face], g.normal[face])));
    sum = add(sum, 1, add(others[face], -1, own));
  }
  return sum;
}

struct SumFluxes {
  LAYOUTBENCH_HD void operator()(Index i, auto now, auto geometry, auto fluxes) const {
    const Geometry g = geometry[i];
    const State own = now[i];
    State others[4];
    for (int face = 0; face < 4; ++face) {
      others[face] = now[g.neighbour[face]];
    }
    fluxes[i] = inflow(own, others, g);
  }
};

struct TimeStep {
  LAYOUTBENCH_HD void operator()(Index i, auto old, auto fluxes, auto now, float dt) const {
    now[i] = add(old[i], dt, fluxes[i]);
  }
};

struct Program {
  using Collections = layoutbench::Collections<State, State, State, Geometry>;
  static std::vector<Index> sizes() { return {1 << 22}; }

  float dt = 0.02F;

  void fill(layoutbench::Setup& setup, std::vector<State>& now, std::vector<State>& old,
            std::vector<State>& fluxes, std::vector<Geometry>& geometry) {
    const Index count = setup.count();
    layoutbench::Random random = setup.random();
    const auto about = [&](double middle) -> float { return middle + random.uniform(-0.3, 0.3); };

    now.resize(count);
    for (State& s : now) {
      s = {about(1), {about(0), about(0), about(0)}, about(2.5)};
    }
    old = now;
    fluxes.resize(count);

    // As in a mesh that is numbered well: two neighbours are close in memory, and two further off.
    geometry.resize(count);
    for (Index i = 0; i < count; ++i) {
      for (int face = 0; face < 4; ++face) {
        const Index reach = face < 2 ? 32 : 8192;
        const Index ahead = random.below(2 * reach + 1);
        geometry[i].neighbour[face] = (i + ahead + count - reach % count) % count;
        for (float& component : geometry[i].normal[face]) {
          component = about(0);
        }
      }
    }
  }

  void step(auto now, auto old, auto fluxes, auto geometry, const auto& on) const {
    on.for_each(now.size(), SumFluxes{}, now, geometry, fluxes);
    on.for_each(now.size(), TimeStep{}, old, fluxes, now, dt);
  }

#ifdef __CUDACC__
  static std::vector<layoutbench::StepTwin<Program>> twins();
#endif
};

}  // namespace flux

#ifdef __CUDACC__
#include "flux_twins.hpp"
#endif

LAYOUTBENCH_PROGRAM(flux::Program, "flux");
