// Molecular dynamics: each atom sums the forces from 32 neighbours, and then moves. Where those lie
// among 4096 atoms, what is read of them belongs in one group. Among 256, tiles do about as well.
//
//     scripts/run.sh examples/search/forces.cu --search
//
// With `-- -DBY_HAND` after that, the best layouts written by hand are timed beside what is found.

#include <layoutbench/benchmark.hpp>

namespace forces {

using layoutbench::Index;

constexpr int neighbours = 32;

struct Atom {
  float x, y, z, vx, vy, vz, fx, fy, fz, energy, mass, charge;
  int type, id, molecule, image_x, image_y, image_z;
};
LAYOUTBENCH_RECORD(Atom, x, y, z, vx, vy, vz, fx, fy, fz, energy, mass, charge, type, id, molecule,
                   image_x, image_y, image_z);

struct Site {
  float x, y, z;
  int type;
};

struct Sum {
  float fx = 0, fy = 0, fz = 0, energy = 0;

  /// A soft repulsion, which is stronger between atoms of one type.
  LAYOUTBENCH_HD void add(const Site& own, const Site& other) {
    const float dx = own.x - other.x;
    const float dy = own.y - other.y;
    const float dz = own.z - other.z;
    const float overlap = 3 - (dx * dx + dy * dy + dz * dz);
    const float push = (own.type == other.type ? 1 : 0.5F) * overlap;
    fx += push * dx;
    fy += push * dy;
    fz += push * dz;
    energy += push * overlap;
  }
};

struct SumForces {
  LAYOUTBENCH_HD void operator()(Index i, auto atoms, const unsigned* lists) const {
    const auto site = [&](Index j) {
      return Site{atoms[j].x, atoms[j].y, atoms[j].z, atoms[j].type};
    };
    const Site own = site(i);
    Sum sum;
    for (int k = 0; k < neighbours; ++k) {
      sum.add(own, site(lists[k * atoms.size() + i]));
    }
    atoms[i].fx = sum.fx;
    atoms[i].fy = sum.fy;
    atoms[i].fz = sum.fz;
    atoms[i].energy = sum.energy;
  }
};

struct Integrate {
  LAYOUTBENCH_HD void operator()(Index i, auto atoms, float dt) const {
    auto& a = atoms[i];
    const float kick = dt / a.mass;
    const float v[3] = {a.vx + kick * a.fx, a.vy + kick * a.fy, a.vz + kick * a.fz};
    const float to[3] = {a.x + dt * v[0], a.y + dt * v[1], a.z + dt * v[2]};
    a.vx = v[0];
    a.vy = v[1];
    a.vz = v[2];
    a.x = to[0];
    a.y = to[1];
    a.z = to[2];
  }
};

struct Program {
  using Collections = layoutbench::Collections<Atom, unsigned>;
  static std::vector<Index> sizes() { return {1 << 22}; }
  static std::vector<layoutbench::Axis> axes() { return {{"window", {"4096", "256"}}}; }
  static constexpr Index max_records = 1 << 30;
  static constexpr float dt = 0.001F;

  void fill(layoutbench::Setup& setup, std::vector<Atom>& atoms, std::vector<unsigned>& lists) {
    layoutbench::Random random = setup.random();
    const Index count = setup.count();
    atoms.resize(count);
    for (Atom& a : atoms) {
      for (float* member : {&a.x, &a.y, &a.z, &a.vx, &a.vy, &a.vz, &a.mass}) {
        *member = static_cast<float>(random.uniform(1, 2));
      }
      a.type = static_cast<int>(random.below(4));
    }
    const Index window = std::stoul(std::string(setup.choice("window")));
    lists.resize(neighbours * count);
    for (Index entry = 0; entry < lists.size(); ++entry) {
      lists[entry] = (entry % count / window * window + random.below(window)) % count;
    }
  }

  void step(auto atoms, auto lists, const auto& on) const {
    on.for_each(atoms.size(), SumForces{}, atoms, lists);
    on.for_each(atoms.size(), Integrate{}, atoms, dt);
  }

#ifdef BY_HAND
  using MoreLayouts = layoutbench::Layouts<layoutbench::Groups<
      layoutbench::Padded<layoutbench::Fields<&Atom::x, &Atom::y, &Atom::z, &Atom::type>>>>;
  static std::vector<layoutbench::StepTwin<Program>> twins();
#endif
};

}  // namespace forces

#ifdef BY_HAND
#include "forces_twins.hpp"
#endif

LAYOUTBENCH_PROGRAM(forces::Program, "forces");
