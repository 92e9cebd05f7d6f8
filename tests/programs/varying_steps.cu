// Correct steps whose results depend on the order of their threads. The host has one order, so
// there each run starts at another index.

#include <layoutbench/benchmark.hpp>

namespace varying_steps {

using layoutbench::atomic_add;
using layoutbench::Index;

struct Part {
  float x, v, charge;
  int cell, next;
  double energy;
};
LAYOUTBENCH_RECORD(Part, x, v, charge, cell, next, energy);

enum class Kind { cell_list, slot, capped_queue, net_sum, push, step_counter };
const std::vector<std::string> kinds = {"cell_list", "slot", "capped_queue",
                                        "net_sum",   "push", "step_counter"};
constexpr int cells = 64;

LAYOUTBENCH_HD inline int exchange(int* head, int value) {
#ifdef __CUDA_ARCH__
  return atomicExch(head, value);
#else
  return std::exchange(*head, value);
#endif
}

struct Scatter {
  Kind kind;
  Index run;

  LAYOUTBENCH_HD void operator()(Index k, auto parts, auto queue, auto heads, auto sums) const {
    const Index i = (k + run * 1237) % parts.size();
    auto& part = parts[i];
    if (kind == Kind::cell_list) {
      part.next = exchange(&heads[part.cell], static_cast<int>((k * 7919 + run) % parts.size()));
    } else if (kind == Kind::slot || kind == Kind::capped_queue) {
      const int slot = atomic_add(&heads[0], 1);
      part.next = kind == Kind::slot ? slot : -1;
      if (kind == Kind::slot || static_cast<Index>(slot) < queue.size() / 4) {
        queue[slot] = static_cast<int>(i);
      }
    } else if (kind == Kind::step_counter) {
      part.v += static_cast<float>(run);
    } else {
      atomic_add(&sums[kind == Kind::push ? part.cell : 0], part.charge);
    }
  }
};

/// A sum of floats feeds a double, and decides an index.
struct Push {
  bool wrong;

  LAYOUTBENCH_HD void operator()(Index i, auto parts, auto sums) const {
    auto& part = parts[i];
    part.energy += sums[part.cell];
    part.x += 1e-3F * sums[part.cell] + (wrong && i == 7 ? 0.25F : 0);
    part.next = static_cast<int>(part.x * 1024);
  }
};

struct Varying {
  using Collections = layoutbench::Collections<Part, layoutbench::Unordered<int>, int, float>;

  Kind kind{};
  mutable Index runs = 0;

  static std::vector<layoutbench::Axis> axes() { return {{"kind", kinds}}; }

  void fill(layoutbench::Setup& setup, std::vector<Part>& parts, std::vector<int>& queue,
            std::vector<int>& heads, std::vector<float>& sums) {
    kind = static_cast<Kind>(std::ranges::find(kinds, setup.choice("kind")) - kinds.begin());
    auto random = setup.random();
    parts.resize(setup.count());
    for (Index i = 0; i < parts.size(); ++i) {
      const auto charge = static_cast<float>(random.uniform(0.5, 1.5));
      const bool cancels = kind == Kind::net_sum && i >= parts.size() / 2;
      parts[i] = {.x = charge,
                  .v = 0,
                  .charge = cancels ? -parts[i - parts.size() / 2].charge : charge,
                  .cell = static_cast<int>(random.below(cells)),
                  .next = -1,
                  .energy = 1};
    }
    queue.assign(parts.size(), -1);
    heads.resize(cells);
    sums.resize(cells);
  }

  /// In `blocks`, the push has one wrong value.
  template <class Parts>
  void step(Parts parts, auto queue, auto heads, auto sums, const auto& on) const {
    on.for_each(parts.size(), Scatter{kind, ++runs}, parts, queue, heads, sums);
    if (kind == Kind::push) {
      constexpr bool wrong = std::is_same_v<Parts, layoutbench::View<Part, layoutbench::Blocks>>;
      on.for_each(parts.size(), Push{wrong}, parts, sums);
    }
  }
};
LAYOUTBENCH_PROGRAM(Varying, "varying");

}  // namespace varying_steps
