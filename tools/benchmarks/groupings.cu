// Three steps over one record of six members, for check_search.py. Each wants another layout.

#include <layoutbench/benchmark.hpp>

namespace groupings {

using layoutbench::Index;

struct Six {
  float a, b, c, d, e, f;
};
LAYOUTBENCH_RECORD(Six, a, b, c, d, e, f);

template <class Kernel, int Launches>
struct Times {
  static void launch(const auto& on, auto six, auto others, auto sums) {
    for (int k = 0; k < Launches; ++k) {
      on.for_each(six.size(), Kernel{}, six, others, sums);
    }
  }
};

template <class... Parts>
struct Step {
  using Collections = layoutbench::Collections<Six, unsigned, float>;
  static constexpr Index max_records = 1 << 30;

  void fill(layoutbench::Setup& setup, std::vector<Six>& six, std::vector<unsigned>& others,
            std::vector<float>& sums) {
    layoutbench::Random random = setup.random();
    const auto draw = [&] { return static_cast<float>(random.uniform(1, 2)); };
    for (Index i = 0; i < setup.count(); ++i) {
      six.push_back({draw(), draw(), draw(), draw(), draw(), draw()});
      others.push_back(random.below(setup.count()));
    }
    sums.resize(setup.count());
  }

  void step(auto six, auto others, auto sums, const auto& on) const {
    (Parts::launch(on, six, others, sums), ...);
  }
};

struct GatherAce {
  LAYOUTBENCH_HD void operator()(Index i, auto six, const unsigned* others, float* sums) const {
    const auto& other = six[others[i]];
    sums[i] += other.a + other.c + other.e;
  }
};

struct GatherBf {
  LAYOUTBENCH_HD void operator()(Index i, auto six, const unsigned* others, float* sums) const {
    const auto& other = six[others[i]];
    sums[i] += other.b * other.f;
  }
};

struct StreamBd {
  LAYOUTBENCH_HD void operator()(Index i, auto six, auto /*others*/, auto /*sums*/) const {
    six[i].b += six[i].d;
  }
};

struct StreamAdf {
  LAYOUTBENCH_HD void operator()(Index i, auto six, auto /*others*/, auto /*sums*/) const {
    six[i].a += six[i].d * six[i].f;
  }
};

/// What is gathered and what is streamed have no member in common.
using Apart = Step<Times<GatherAce, 1>, Times<StreamBd, 4>>;
/// Each of two gathers shares a member with a stream.
using Entangled = Step<Times<GatherAce, 1>, Times<GatherBf, 1>, Times<StreamAdf, 8>>;
using Streams = Step<Times<StreamBd, 1>, Times<StreamAdf, 2>>;

}  // namespace groupings

LAYOUTBENCH_PROGRAM(groupings::Apart, "apart");
LAYOUTBENCH_PROGRAM(groupings::Entangled, "entangled");
LAYOUTBENCH_PROGRAM(groupings::Streams, "streams");
