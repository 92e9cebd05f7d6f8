// An existing kernel on `Particle*`, taken to another layout. Its text stays; only the type of its
// first parameter changes. See docs/views.md.

#include <cstdio>
#include <layoutbench/layouts.hpp>

struct Particle {
  float position[3], velocity[3];
  int bounces;
};
LAYOUTBENCH_RECORD(Particle, position, velocity, bounces);

using ParticleLayout = layoutbench::Soa;  // The one line to change for another layout.
using Particles = layoutbench::View<Particle, ParticleLayout>;  // It was Particle*.

LAYOUTBENCH_HD void fall(Particles p, std::size_t i, float dt) {
  p[i].velocity[2] -= 10 * dt;
  for (int axis = 0; axis < 3; ++axis) {
    p[i].position[axis] += p[i].velocity[axis] * dt;
  }
  if (p[i].position[2] < 0) {
    p[i].velocity[2] = -p[i].velocity[2];
    ++p[i].bounces;
  }
}

#ifdef __CUDACC__
__global__ void fall_all(Particles p, float dt) {
  const std::size_t i = blockIdx.x * std::size_t{blockDim.x} + threadIdx.x;
  if (i < p.size()) {
    fall(p, i, dt);
  }
}
#endif

int main() try {
  std::vector<Particle> particles(1000, Particle{{0, 0, 1}, {2, 0, 0}, 0});
  layoutbench::Buffer<Particle, ParticleLayout> buffer(particles.size());
  layoutbench::copy(particles, buffer);
#ifdef __CUDACC__
  fall_all<<<(buffer.size() + 255) / 256, 256>>>(buffer.view(), 0.5F);
#else
  for (std::size_t i = 0; i < buffer.size(); ++i) {
    fall(buffer.view(), i, 0.5F);
  }
#endif
  layoutbench::copy(buffer, particles);
  const Particle& last = particles.back();
  std::printf("the last particle is at x = %g after %d bounce\n", last.position[0], last.bounces);
} catch (const layoutbench::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
