// Lennard-Jones forces over a neighbour list, with a table of coefficients for each pair of atom
// types. The parameters grow from 64 bytes to 60 KB, past what a kernel argument can hold.

#include <layoutbench/benchmark.hpp>

namespace workloads {

struct Atom {
  float position[3];
  std::uint32_t type;
  float force[3];
};
LAYOUTBENCH_RECORD(Atom, position, type, force);

struct Coefficients {
  float sigma_squared, epsilon;
};

template <std::size_t ParamsBytes>
struct LennardJones {
  using Record = Atom;
  using Reads = layoutbench::Fields<&Atom::position, &Atom::type>;
  using Writes = layoutbench::Fields<&Atom::force>;

  static constexpr std::uint32_t neighbours = 16;
  static constexpr std::uint32_t lattice_side = 64;
  static constexpr std::size_t entries = (ParamsBytes - 24) / sizeof(Coefficients);

  struct Params {
    /// Neighbour `k` of atom `i` is at `k * count + i`, so that a warp reads it in one piece.
    layoutbench::Array<std::uint32_t> list;
    std::uint32_t types = 0;
    float cutoff_squared = 9;
    layoutbench::Table<Coefficients, entries> pairs;
  };
  static_assert(sizeof(Params) == ParamsBytes);
  using Tables = layoutbench::Fields<&Params::pairs>;

  static constexpr bool brief = true;
  static constexpr layoutbench::Index max_records = 1U << 21U;

  static std::vector<layoutbench::Axis> axes() {
    return {{"params", {std::to_string(ParamsBytes)}}};
  }

  static constexpr std::uint32_t type_count() {
    std::uint32_t types = 1;
    while (std::size_t{types + 1} * (types + 1) <= entries) {
      ++types;
    }
    return types;
  }

  /// Atoms lie near the points of a cubic lattice, in its order.
  static void init(Atom& atom, const layoutbench::Place& at, layoutbench::Random& random) {
    layoutbench::Index point = at.index;
    for (int axis = 0; axis < 3; ++axis, point /= lattice_side) {
      const auto cell = static_cast<double>(axis < 2 ? point % lattice_side : point);
      atom.position[axis] = static_cast<float>(cell + random.uniform(-0.1, 0.1));
    }
    atom.type = static_cast<std::uint32_t>(random.below(type_count()));
  }

  static void prepare(Params& p, layoutbench::Setup& setup) {
    layoutbench::Random random = setup.random();
    p.types = type_count();
    for (std::size_t e = 0; e < entries; ++e) {
      p.pairs[e] = {static_cast<float>(random.uniform(0.6, 0.8)),
                    static_cast<float>(random.uniform(0.5, 1.5))};
    }
    const layoutbench::Index count = setup.count();
    const std::span list = setup.allocate(p.list, neighbours * count);
    // How far ahead each of the 27 lattice points around an atom is; the ends of the list wrap.
    layoutbench::Index steps[27];
    for (layoutbench::Index around = 0; around < std::size(steps); ++around) {
      const layoutbench::Index ahead =
          around % 3 + lattice_side * (around / 3 % 3 + lattice_side * (around / 9));
      constexpr layoutbench::Index centre = 1 + lattice_side * (1 + lattice_side);
      steps[around] = (ahead + (count - 1) * centre) % count;
    }
    for (std::size_t first = 0; first < list.size(); first += count) {
      for (layoutbench::Index atom = 0; atom < count; ++atom) {
        const layoutbench::Index other = atom + steps[random.below(std::size(steps))];
        list[first + atom] = static_cast<std::uint32_t>(other < count ? other : other - count);
      }
    }
  }

  LAYOUTBENCH_HD void operator()(Atom& atom, const Params& p, const auto& at) const {
    float force[3] = {};
    for (std::uint32_t k = 0; k < neighbours; ++k) {
      const Atom other = at.load(p.list[k * at.count + at.index]);
      const Coefficients pair = at.table(p.pairs)[atom.type * p.types + other.type];
      float apart[3];
      float distance_squared = 0;
      for (int axis = 0; axis < 3; ++axis) {
        apart[axis] = atom.position[axis] - other.position[axis];
        distance_squared += apart[axis] * apart[axis];
      }
      const bool interacts = distance_squared > 0 && distance_squared < p.cutoff_squared;
      const float inverse = interacts ? 1 / distance_squared : 0;
      const float s2 = pair.sigma_squared * inverse;
      const float s6 = s2 * s2 * s2;
      const float push = 24 * pair.epsilon * s6 * (2 * s6 - 1) * inverse;
      for (int axis = 0; axis < 3; ++axis) {
        force[axis] += push * apart[axis];
      }
    }
    for (int axis = 0; axis < 3; ++axis) {
      atom.force[axis] = force[axis];
    }
  }

  /// Attraction and repulsion nearly cancel, which magnifies the rounding of each.
  static constexpr layoutbench::Tolerance tolerance{.absolute = 1e-3, .relative = 1e-4};
};

LAYOUTBENCH_WORKLOAD(LennardJones<64>, "md");
LAYOUTBENCH_WORKLOAD(LennardJones<4096>, "md");
LAYOUTBENCH_WORKLOAD(LennardJones<61440>, "md");

}  // namespace workloads
