// Agents that each consult one other at random, and then move in four small steps. No built-in
// layout suits both kernels: one wants four members side by side, the other nothing in between.
//
//     scripts/run.sh examples/search/agents.cu --search
//
// With `-- -DBY_HAND` after that, the best layout written by hand is timed beside what is found.

#include <layoutbench/benchmark.hpp>

namespace agents {

using layoutbench::Index;

struct Agent {
  float x, wealth, age, y, trust, height, vx, mood, weight, vy, skill, health, income, savings,
      debt, luck;
};
LAYOUTBENCH_RECORD(Agent, x, wealth, age, y, trust, height, vx, mood, weight, vy, skill, health,
                   income, savings, debt, luck);

struct Consult {
  LAYOUTBENCH_HD void operator()(Index i, auto agents, const unsigned* partners,
                                 float* opinions) const {
    const auto& other = agents[partners[i]];
    opinions[i] = other.wealth + other.trust + other.mood + other.skill;
  }
};

struct Move {
  LAYOUTBENCH_HD void operator()(Index i, auto agents, float dt) const {
    const float x = agents[i].x + agents[i].vx * dt;
    const float y = agents[i].y + agents[i].vy * dt;
    agents[i].x = x;
    agents[i].y = y;
  }
};

struct Program {
  using Collections = layoutbench::Collections<Agent, unsigned, float>;
  static std::vector<Index> sizes() { return {1 << 24}; }
  static constexpr Index max_records = 1 << 30;
  static constexpr int moves = 4;
  static constexpr float dt = 0.01F;

  void fill(layoutbench::Setup& setup, std::vector<Agent>& agents, std::vector<unsigned>& partners,
            std::vector<float>& opinions) {
    layoutbench::Random random = setup.random();
    agents.resize(setup.count());
    for (Agent& a : agents) {
      for (float* member : {&a.x, &a.y, &a.vx, &a.vy, &a.wealth, &a.trust, &a.mood, &a.skill}) {
        *member = static_cast<float>(random.uniform(1, 2));
      }
      partners.push_back(random.below(agents.size()));
    }
    opinions.resize(agents.size());
  }

  void step(auto agents, auto partners, auto opinions, const auto& on) const {
    on.for_each(agents.size(), Consult{}, agents, partners, opinions);
    for (int move = 0; move < moves; ++move) {
      on.for_each(agents.size(), Move{}, agents, dt);
    }
  }

#ifdef BY_HAND
  using MoreLayouts = layoutbench::Layouts<
      layoutbench::Groups<layoutbench::Padded<layoutbench::Fields<&Agent::x, &Agent::y>>,
                          layoutbench::Padded<layoutbench::Fields<&Agent::wealth, &Agent::trust,
                                                                  &Agent::mood, &Agent::skill>>,
                          layoutbench::Padded<layoutbench::Fields<&Agent::vx, &Agent::vy>>>>;
  static std::vector<layoutbench::StepTwin<Program>> twins();
#endif
};

}  // namespace agents

#ifdef BY_HAND
#include "agents_twin.hpp"
#endif

LAYOUTBENCH_PROGRAM(agents::Program, "agents");
