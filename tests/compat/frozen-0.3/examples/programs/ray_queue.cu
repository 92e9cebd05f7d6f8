// A stage of a wavefront path tracer: half of the hits bounce, and push a new ray onto a queue. It
// shows a collection whose order is free, and a plain array as the queue's counter.
//
//     scripts/run.sh examples/programs/ray_queue.cu

#include <cmath>
#include <layoutbench/benchmark.hpp>

namespace ray_queue {

using layoutbench::Index;

struct Hit {
  int pixel, depth;
  float position[3], normal[3], direction[3], time;
  float wavelength[4], throughput[4], albedo[4];
  /// Between 0 and 1. The path goes on if it is below `survival`.
  float roulette;
};
LAYOUTBENCH_RECORD(Hit, pixel, depth, position, normal, direction, time, wavelength, throughput,
                   albedo, roulette);

struct Ray {
  int pixel, depth;
  float origin[3], normal[3], direction[3], time;
  float wavelength[4], throughput[4];
};
LAYOUTBENCH_RECORD(Ray, pixel, depth, origin, normal, direction, time, wavelength, throughput);

constexpr float survival = 0.5F;

LAYOUTBENCH_HD inline Ray reflect(const Hit& hit) {
  float cosine = 0;
  for (int axis = 0; axis < 3; ++axis) {
    cosine = fmaf(hit.direction[axis], hit.normal[axis], cosine);
  }
  Ray ray{};
  ray.pixel = hit.pixel;
  ray.depth = hit.depth + 1;
  ray.time = hit.time;
  for (int axis = 0; axis < 3; ++axis) {
    ray.origin[axis] = hit.position[axis] + 1e-3F * hit.normal[axis];
    ray.normal[axis] = hit.normal[axis];
    ray.direction[axis] = hit.direction[axis] - 2 * cosine * hit.normal[axis];
  }
  for (int k = 0; k < 4; ++k) {
    ray.wavelength[k] = hit.wavelength[k];
    ray.throughput[k] = hit.throughput[k] * hit.albedo[k] / survival;
  }
  return ray;
}

struct Reset {
  LAYOUTBENCH_HD void operator()(Index /*i*/, layoutbench::Span<int> queued) const {
    queued[0] = 0;
  }
};

struct Bounce {
  LAYOUTBENCH_HD void operator()(Index i, auto hits, auto queue,
                                 layoutbench::Span<int> queued) const {
    if (hits[i].roulette < survival) {
      const int slot = layoutbench::atomic_add(&queued[0], 1);
      queue[slot] = reflect(hits[i]);
    }
  }
};

struct Program {
  using Collections = layoutbench::Collections<Hit, layoutbench::Unordered<Ray>, int>;
  static std::vector<Index> sizes() { return {1 << 22}; }
  static constexpr Index max_records = 1 << 30;

  void fill(layoutbench::Setup& setup, std::vector<Hit>& hits, std::vector<Ray>& queue,
            std::vector<int>& queued) {
    layoutbench::Random random = setup.random();
    hits.resize(setup.count());
    int pixel = 0;
    for (Hit& hit : hits) {
      // The first path always goes on, so that even the smallest step does something.
      hit.roulette = pixel == 0 ? 0 : random.uniform(0, 1);
      hit.pixel = pixel++;
      hit.depth = static_cast<int>(random.below(8));
      hit.time = random.uniform(0, 1);
      for (int axis = 0; axis < 3; ++axis) {
        hit.position[axis] = random.uniform(-10, 10);
        hit.normal[axis] = random.uniform(-1, 1);
        hit.direction[axis] = random.uniform(-1, 1);
      }
      for (int k = 0; k < 4; ++k) {
        hit.wavelength[k] = random.uniform(380, 780);
        hit.throughput[k] = random.uniform(0.1, 1);
        hit.albedo[k] = random.uniform(0.1, 1);
      }
    }
    queue.resize(hits.size());
    queued.resize(1);
  }

  void step(auto hits, auto queue, auto queued, const auto& on) const {
    on.for_each(1, Reset{}, queued);
    on.for_each(hits.size(), Bounce{}, hits, queue, queued);
  }

#ifdef __CUDACC__
  static std::vector<layoutbench::StepTwin<Program>> twins();
#endif
};

}  // namespace ray_queue

#ifdef __CUDACC__
#include "ray_queue_twins.hpp"
#endif

LAYOUTBENCH_PROGRAM(ray_queue::Program, "ray_queue");
