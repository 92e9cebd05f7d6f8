// A benchmark program whose workloads and twins go wrong in every way that the checks must catch.

#include <atomic>
#include <chrono>
#include <cstdio>
#include <set>

#include "tests/support/narrow.hpp"

namespace {

using namespace layoutbench;
using detail::TypeList;

struct Cell {
  float x, v;
  int divisor;
};
LAYOUTBENCH_RECORD(Cell, x, v, divisor);

struct Good {
  using Record = Cell;
  using Reads = Fields<&Cell::v>;
  using Updates = Fields<&Cell::x>;
  struct Params {
    float dt = 0.5F;
  };

  LAYOUTBENCH_HD void operator()(Cell& c, const Params& p) const { c.x += c.v * p.dt; }
};

enum class Fault { none, wrong, idle, overrun, clobber, crash, flaky, slow, pageable };

LAYOUTBENCH_HD void faulty_step(Fault fault, float* x, float* v, Index count) {
  for (Index i = 0; i < count && fault != Fault::idle; ++i) {
    x[i] += v[i] * (fault == Fault::wrong && i == count - 1 ? 0.501F : 0.5F);
  }
  if (fault == Fault::overrun) {
    x[-1] = 0;
  } else if (fault == Fault::clobber) {
    v[0] *= 1.0000002F;
  } else if (fault == Fault::crash) {
    x[Index{1} << 44U] = 0;
  }
}

#ifdef __CUDACC__
__global__ void faulty_kernel(Fault fault, float* x, float* v, Index count) {
  faulty_step(fault, x, v, count);
}
#endif

template <Fault Which, bool OnDevice>
void launch_twin(const TwinData& data, const Good::Params& /*p*/, [[maybe_unused]] Stream stream) {
  static int launches = 0;
  if (Which == Fault::flaky && ++launches == 6) {
    throw Error("failed in a later round");
  }
  const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  while (Which == Fault::slow && std::chrono::steady_clock::now() < until) {
  }
  if constexpr (!OnDevice) {
    faulty_step(Which, data.column<float>(0), data.column<float>(1), data.count);
  } else {
#ifdef __CUDACC__
    faulty_kernel<<<1, 1, 0, stream>>>(Which, data.column<float>(0), data.column<float>(1),
                                       data.count);
    if (Which == Fault::pageable) {
      float first = 0;
      cudaMemcpyAsync(&first, data.columns[0], sizeof(first), cudaMemcpyDeviceToHost, stream);
    }
#endif
  }
}

struct WithTwins : Good {
  template <Fault Which>
  static void add(std::vector<Twin<Params>>& twins, const char* name) {
    twins.push_back({"soa", name, launch_twin<Which, false>});
#ifdef __CUDACC__
    twins.push_back(
        {"soa", name, launch_twin<Which, true>, reinterpret_cast<const void*>(faulty_kernel), 1});
#endif
  }

  static auto twins() {
    std::vector<Twin<Params>> all;
    add<Fault::wrong>(all, "wrong");
    add<Fault::idle>(all, "idle");
    add<Fault::overrun>(all, "overrun");
    add<Fault::clobber>(all, "clobber");
    add<Fault::crash>(all, "crash");
    add<Fault::flaky>(all, "flaky");
    add<Fault::slow>(all, "slow");
    add<Fault::pageable>(all, "pageable");
    add<Fault::none>(all, "right");
    return all;
  }
};

struct UndeclaredRead : Good {
  using Reads = Fields<>;
};

struct UndeclaredWrite : Good {
  using Updates = Fields<>;
  using Reads = Fields<&Cell::x, &Cell::v>;
};

struct ReadsWhatItWrites : Good {
  using Updates = Fields<>;
  using Writes = Fields<&Cell::x>;
};

struct UndeclaredDivisor : Good {
  LAYOUTBENCH_HD void operator()(Cell& c, const Params& /*p*/) const {
    const int share = 1000 / c.divisor;
    c.x += static_cast<float>(share);
  }
};

struct Races : Good {
  LAYOUTBENCH_HD void operator()(Cell& c, const Params& /*p*/, const auto& at) const {
    c.x += at.load(0).x;
  }
};

struct OutOfRange : Good {
  LAYOUTBENCH_HD void operator()(Cell& c, const Params& /*p*/, const auto& at) const {
    c.x += at.load(at.index + 1).v;
  }
};

struct ChangesNothing : Good {
  static void prepare(Params& p, Setup& /*setup*/) { p.dt = 1e-9F; }
};

struct TinyValues : WithTwins {
  static void init(Cell& c, const Place& /*at*/, Random& /*random*/) {
    c.x *= 1e-20F;
    c.v *= 1e-20F;
  }
};

struct Loose : WithTwins {
  static constexpr Tolerance tolerance{.absolute = 0.01};
  static std::vector<Index> sizes() { return {70, 7}; }
};

struct Boastful : Good {
  static constexpr double useful_bytes = 1e9;
};

/// Says at exit how many records were made.
struct Counted : Good {
  struct Tally {
    std::atomic<Index> made = 0;
    ~Tally() {
      if (made > 0) {
        std::printf("made %llu records\n", static_cast<unsigned long long>(made.load()));
      }
    }
  };

  static void init(Cell& /*c*/, const Place& /*at*/, Random& /*random*/) {
    static Tally tally;
    ++tally.made;
  }
};

#ifdef __CUDACC__
__global__ void wait_kernel(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}
#endif

/// Its twin names each new address of its data. On the GPU, its time depends on that address.
struct Placed : Good {
  template <bool OnDevice>
  static void launch(const TwinData& data, const Params& p, Stream stream) {
    static std::set<std::uintptr_t> seen;
    const auto address = reinterpret_cast<std::uintptr_t>(data.columns[0]);
    if (seen.insert(address).second) {
      std::puts("new place");
    }
    if (!OnDevice && !(data.column<float>(1)[data.count - 1] >= 0.5F)) {
      throw Error("the inputs stayed behind");
    }
    launch_twin<Fault::none, OnDevice>(data, p, stream);
#ifdef __CUDACC__
    if (OnDevice) {
      wait_kernel<<<1, 1, 0, stream>>>(100000 + static_cast<long long>(address / 512 % 64) * 1000);
    }
#endif
  }

  static auto twins() {
    std::vector<Twin<Params>> all{{"soa", "placed", launch<false>}};
#ifdef __CUDACC__
    all.push_back({"soa", "placed", launch<true>, reinterpret_cast<const void*>(wait_kernel), 1});
#endif
    return all;
  }
};

#ifdef __NVCC__
struct DeviceCalls : Good {
  static constexpr bool device_only = true;

  __device__ void operator()(Cell& c, const Params& p, const auto& at) const {
    c.x += __sinf(at.load(at.count - 1 - at.index).v) * p.dt;
  }
};

/// A 2 KB argument whose address reaches a call that is not inlined.
struct NotInlined : Good {
  using Reads = Fields<&Cell::divisor>;
  struct Params {
    float table[512] = {1, 2, 3};
  };

  __noinline__ LAYOUTBENCH_HD static float entry(const Params& p, int i) { return p.table[i]; }
  LAYOUTBENCH_HD void operator()(Cell& c, const Params& p) const { c.x += entry(p, c.divisor % 3); }
};
#endif

template <class W, class Routes = narrow::OneRoute>
bool add(const char* name) {
  return narrow::add<W, TypeList<Aos, Soa>, TypeList<detail::Scalar>, Routes>(name);
}

[[maybe_unused]] const bool added[] = {add<Good>("first"),
                                       add<WithTwins>("twins"),
                                       add<UndeclaredRead>("undeclared_read"),
                                       add<UndeclaredWrite>("undeclared_write"),
                                       add<ReadsWhatItWrites>("reads_what_it_writes"),
                                       add<UndeclaredDivisor>("undeclared_divisor"),
                                       add<Races>("races"),
                                       add<OutOfRange>("out_of_range"),
                                       add<ChangesNothing>("changes_nothing"),
                                       add<TinyValues>("tiny_values"),
                                       add<Loose>("loose"),
                                       add<Boastful>("boastful"),
                                       add<Counted>("counted"),
                                       add<Placed>("placed"),
#ifdef __NVCC__
                                       add<DeviceCalls>("device_calls"),
                                       add<NotInlined, narrow::ArgumentRoutes>("not_inlined"),
#endif
                                       add<Good>("=1+1 \"<b>\",x"),
                                       add<Good>("last")};

}  // namespace
