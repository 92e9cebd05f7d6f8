// Every call that the manual of release 0.3 adds to that of 0.1. This file never changes.

#include <algorithm>
#include <cstdio>
#include <layoutbench/benchmark.hpp>
#include <layoutbench/for_each.hpp>
#include <utility>
#include <vector>

namespace documented_0_3 {

struct Grain {
  float x, speed, spin[2];
  int cell;

  LAYOUTBENCH_HD float energy() const { return speed * speed; }
};
LAYOUTBENCH_RECORD(Grain, x, speed, spin, cell);

struct Site {
  float field, charge;
};
LAYOUTBENCH_RECORD(Site, field, charge);

template <class T, int n>
struct Mote {
  T place[n], speed;
};
LAYOUTBENCH_RECORD(Mote<float, 3>, place, speed);

template <class A, class B>
struct Pair {
  A first;
  B second;
};
LAYOUTBENCH_RECORD((Pair<Site, double>), first, second);

class Secret {
  LAYOUTBENCH_FRIEND(Secret);
  int kept = 0;
};
LAYOUTBENCH_RECORD(Secret, kept);

using Moving = layoutbench::Fields<&Grain::x, &Grain::speed>;
using Grouped = layoutbench::Groups<layoutbench::Padded<Moving>>;

struct Push {
  LAYOUTBENCH_HD void operator()(layoutbench::Index i, auto grains, auto grid,
                                 layoutbench::Span<int> count, float dt) const {
    auto [grain] = layoutbench::hold(grains[i]);
    grain.x += dt * grain.energy() + grid[grain.cell].field;
    layoutbench::atomic_add(&grid[grain.cell].charge, 1.0F);
    layoutbench::atomic_add(count.data(), 1);
  }
};

struct Dust {
  using Collections = layoutbench::Collections<layoutbench::Unordered<Grain>, Site, int>;
  static constexpr layoutbench::Index max_records = 1U << 20U;
  static constexpr layoutbench::Tolerance tolerance{1e-4, 1e-4};
  static std::vector<layoutbench::Index> sizes() { return {64}; }
  static std::vector<layoutbench::Axis> axes() { return {{"pace", {"slow"}}}; }

  float dt = 0;

  void fill(layoutbench::Setup& setup, std::vector<Grain>& grains, std::vector<Site>& grid,
            std::vector<int>& count) {
    dt = setup.choice("pace") == "slow" ? 0.5F : 1.0F;
    grid.assign(setup.count() / 16 + 1, {0.5F, 0});
    grains.resize(setup.count());
    count.assign(1, 0);
    layoutbench::Random random = setup.random();
    for (Grain& grain : grains) {
      grain = {0, float(random.uniform(1, 2)), {}, int(random.below(grid.size()))};
    }
  }

  void step(auto grains, auto grid, auto count, const auto& on) const {
    on.for_each(grains.size(), Push{}, grains, grid, count, dt);
  }
};

template <class Layout>
bool ship() {
  std::vector<Grain> host{{3, 1, {0, 0}, 0}, {1, 2, {4, 5}, 0}, {2, 3, {0, 0}, 0}};
  layoutbench::Buffer<Grain, Layout, layoutbench::Host> buffer(host.size());
  layoutbench::copy(host, buffer);
  auto v = buffer.view();
  auto q = &v[0];
  ++q;
  q->speed += q[1].speed;
  std::swap(v[0], v[2]);
  std::sort(v.begin(), v.end(), [](const Grain& a, const Grain& b) { return a.x < b.x; });
  const Grain first = layoutbench::load<Moving>(v, 0);
  layoutbench::store<Moving>(v, 2, first);

  std::vector<Site> sites(1);
  int count = 0;
  layoutbench::OnHost{}.for_each(v.size(), Push{}, v.data(),
                                 layoutbench::View<Site, layoutbench::Aos>(sites.data(), 1),
                                 layoutbench::Span<int>(&count, 1), 1.0F);
  layoutbench::copy(buffer, host);
  return count == 3 && host[2].x == 26 && layoutbench::column<&Grain::spin>(v, 1)[0] == 5 &&
         layoutbench::column<&Grain::speed>(v)[1] == 3 && (v + 1)->x == 11;
}

inline void ship_all() {
  const layoutbench::Buffer<Mote<float, 3>, layoutbench::Soa, layoutbench::Host> motes(2);
  const layoutbench::Buffer<Pair<Site, double>, layoutbench::Soa, layoutbench::Host> pairs(2);
  const layoutbench::Buffer<Secret, layoutbench::Soa, layoutbench::Host> secrets;
  if (ship<layoutbench::Aos>() && ship<layoutbench::Soa>() && ship<layoutbench::Aosoa<64>>() &&
      ship<Grouped>() && layoutbench::View<Grain, layoutbench::Soa>::bytes_for(3) >= 60) {
    std::puts("the calls of 0.3 work");
  }
}

}  // namespace documented_0_3

LAYOUTBENCH_PROGRAM(documented_0_3::Dust, "dust");
