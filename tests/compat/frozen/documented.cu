// Every call and member that the manual of release 0.1 shows. This file never changes.

#include <array>
#include <cstdio>
#include <layoutbench/benchmark.hpp>
#include <layoutbench/for_each.hpp>
#include <layoutbench/layouts.hpp>
#include <span>
#include <vector>

namespace documented {

struct Boid {
  float position[2], heading[2];
  int flock;
};
LAYOUTBENCH_RECORD(Boid, position, heading, flock);

struct Fly {
  using Record = Boid;
  using Reads = layoutbench::Fields<&Boid::heading>;
  using Updates = layoutbench::Fields<&Boid::position>;
  struct Params {
    float speed = 0.1F;
  };

  LAYOUTBENCH_HD void operator()(Boid& b, const Params& p) const {
    b.position[0] += p.speed * b.heading[0];
    b.position[1] += p.speed * b.heading[1];
  }
};

struct Survey {
  using Record = Boid;
  using Reads = layoutbench::Fields<&Boid::heading, &Boid::flock>;
  using Writes = layoutbench::Fields<&Boid::position>;
  struct Params {
    layoutbench::Array<std::uint32_t> index;
    layoutbench::Table<float, 4> table;
  };
  using Tables = layoutbench::Fields<&Params::table>;

  static constexpr layoutbench::Tolerance tolerance{1e-4, 1e-4};
  static constexpr layoutbench::Index max_records = 1U << 20U;
  static constexpr layoutbench::Index columns = 3;
  static constexpr double useful_bytes = 20;
  static constexpr bool grid = true;
  static constexpr bool brief = true;
  static constexpr bool device_only = false;

  static std::vector<layoutbench::Index> sizes() { return {64}; }
  static std::vector<layoutbench::Axis> axes() { return {{"width", {"8"}}}; }
  static layoutbench::Index width(const layoutbench::Setup& setup) {
    return std::stoul(setup.choice("width"));
  }

  static void init(Boid& b, const layoutbench::Place& at, layoutbench::Random& random) {
    b.flock = static_cast<int>(random.below(at.count));
  }

  static void prepare(Params& p, layoutbench::Setup& setup) {
    layoutbench::Random random = setup.random();
    for (std::uint32_t& index : setup.allocate(p.index, setup.shape().count())) {
      index = static_cast<std::uint32_t>(random.below(setup.count()));
    }
    p.table[1] = static_cast<float>(random.uniform(1, 2));
  }

  LAYOUTBENCH_HD float operator()(Boid& b, const Params& p, const auto& at) const {
    b.position[0] = at.load(p.index[at.index]).heading[0] * at.table(p.table)[1];
    b.position[1] = at.load(at.height - 1 - at.row, at.width - 1 - at.column).heading[1];
    return layoutbench::get<&Boid::heading>(at, at.index, 1) +
           static_cast<float>(layoutbench::get<&Boid::flock>(at, at.count - 1));
  }
};
LAYOUTBENCH_WORKLOAD(Survey, "survey");

struct Crowd {
  using Record = Boid;
  using Reads = layoutbench::Fields<&Boid::position>;
  using Updates = layoutbench::Fields<&Boid::heading>;
  using Params = Fly::Params;
  using Accumulator = float;

  LAYOUTBENCH_HD void pair(float& sum, const Boid& self, const Boid& other, const Params&) const {
    sum += self.position[0] * other.position[1];
  }
  LAYOUTBENCH_HD void finish(Boid& self, const float& sum, const Params& p) const {
    self.heading[0] += p.speed * sum;
  }
};
LAYOUTBENCH_WORKLOAD(Crowd, "crowd");

struct Flock {
  using Record = Boid;
  using Reads = layoutbench::Fields<&Boid::flock>;

  LAYOUTBENCH_HD int operator()(const Boid& b) const { return b.flock; }
};

inline void require(bool holds, const char* what) {
  if (!holds) {
    throw layoutbench::Error(what);
  }
}

template <class Layout>
void ship(layoutbench::Stream stream) {
  std::vector<Boid> boids(6, Boid{{1, 2}, {2, 4}, 7});
  layoutbench::Buffer<Boid, Layout> first(boids.size());
  layoutbench::copy(boids, first, stream);
  layoutbench::Buffer<Boid, Layout> data = std::move(first);
  layoutbench::for_each<Fly>(data, {0.5F}, stream);
  layoutbench::Buffer<Boid, layoutbench::Pitched, layoutbench::Host> grid(
      layoutbench::Shape::grid(3, 2));
  layoutbench::copy(data, grid, stream);
  std::array<int, 6> flocks{};
  layoutbench::for_each<Flock>(grid, {}, flocks.data(), stream);
  Boid back[6] = {};
  layoutbench::copy<layoutbench::Fields<&Boid::position>>(data, std::span(back), stream);
  require(data.size() == 6 && grid.shape().width() == 3 && flocks[5] == 7, Layout::name);
  require(back[5].position[1] == 4 && back[5].flock == 0, Layout::name);
}

inline void ship_all() {
  ship<layoutbench::Aos>(nullptr);
  ship<layoutbench::AosAligned>(nullptr);
  ship<layoutbench::Soa>(nullptr);
  ship<layoutbench::Aosoa32>(nullptr);
  ship<layoutbench::Aosoa128>(nullptr);
  ship<layoutbench::Pitched>(nullptr);
  ship<layoutbench::Blocks>(nullptr);
  ship<layoutbench::Split::By<Fly::Updates>>(nullptr);
#ifdef __CUDACC__
  const layoutbench::Buffer<Boid, layoutbench::Aos, layoutbench::Pinned> pinned(1);
  const layoutbench::Buffer<Boid, layoutbench::Aos, layoutbench::Device> device(1);
#endif
  try {
    const layoutbench::Shape too_many(~layoutbench::Index{0});
  } catch (const layoutbench::TooLarge&) {
    std::puts("the documented calls work");
  }
}

}  // namespace documented
