// A particle code has one layout for all its kernels. Here a time step pushes four times and
// collides once, and the verdict is for that mix.
//
//     scripts/run.sh examples/particles.cu

#include <layoutbench/benchmark.hpp>

struct Vector {
  double x, y, z;
};
LAYOUTBENCH_RECORD(Vector, x, y, z);

struct Particle {
  Vector position, velocity;
  double weight;
  std::uint64_t seed;
};
LAYOUTBENCH_RECORD(Particle, position, velocity, weight, seed);

struct Push {
  static constexpr const char* name = "push";
  static constexpr double weight = 4;

  using Record = Particle;
  using Reads = layoutbench::Fields<&Particle::velocity>;
  using Updates = layoutbench::Fields<&Particle::position>;
  struct Params {
    double dt = 0.01;
  };

  static void init(Particle& p, const layoutbench::Place& /*at*/, layoutbench::Random& random) {
    p.velocity = {random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
    p.seed = random();
  }

  LAYOUTBENCH_HD void operator()(Particle& p, const Params& params) const {
    p.position.x += p.velocity.x * params.dt;
    p.position.y += p.velocity.y * params.dt;
    p.position.z += p.velocity.z * params.dt;
  }
};

struct Collide {
  static constexpr const char* name = "collide";
  static constexpr double weight = 1;

  using Record = Particle;
  using Updates = layoutbench::Fields<&Particle::velocity, &Particle::seed>;

  /// Every other particle, at random, turns a corner.
  LAYOUTBENCH_HD void operator()(Particle& p) const {
    p.seed = p.seed * 6364136223846793005U + 1442695040888963407U;
    if (p.seed >> 63U != 0) {
      p.velocity = {p.velocity.y, p.velocity.z, -p.velocity.x};
    }
  }
};

using TimeStep = layoutbench::Mix<Push, Collide>;
LAYOUTBENCH_WORKLOAD(TimeStep, "particles");
