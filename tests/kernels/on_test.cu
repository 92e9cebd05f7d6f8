// `On` and `OnHost`, as an application uses them.

#include <layoutbench/for_each.hpp>
#include <numeric>

#include "tests/support/gpu.hpp"

namespace on_test {

using namespace layoutbench;

struct Coin {
  float value;
  std::int64_t flips;
};
LAYOUTBENCH_RECORD(Coin, value, flips);

struct Flip {
  float factor;

  LAYOUTBENCH_HD void operator()(Index i, auto coins, auto totals, char times) const {
    coins[i].value = static_cast<float>(i) * factor;
    atomic_add(&coins[i % 2].flips, -times);
    atomic_add(&totals[1], 1);
  }
};

constexpr Index count = 300;

template <class Space>
void expect_flipped(const Buffer<Coin, Soa, Space>& coins) {
  std::vector<Coin> plain(count);
  copy(coins, plain);
  EXPECT_EQ(plain[count - 1].value, 2.0F * (count - 1));
  EXPECT_EQ(plain[1].flips, -450);
}

TEST(OnHost, LoopsOverTheIndices) {
  Buffer<Coin, Soa, Host> coins(count);
  int totals[2] = {};
  OnHost{}.for_each(count, Flip{2}, coins.view(), Span<int>(totals, 2), char{3});
  expect_flipped(coins);
  EXPECT_EQ(totals[1], 300);
  EXPECT_THROW(OnHost{}.launch(1, 1, 0, Flip{2}), Error);
}

TEST(Span, ActsAsThePointer) {
  int values[3] = {1, 2, 3};
  const Span<int> span(values, 3);
  EXPECT_EQ(*(span + 1) + span[2] + span[Index{0}], 6);
  EXPECT_EQ(std::accumulate(span.begin(), span.end(), 0), 6);
}

#ifdef __CUDACC__
/// Needs more shared memory than a kernel gets unasked.
struct Reverse {
  static constexpr Index last = 15000;

  __device__ void operator()(Span<int> out) const {
    extern __shared__ int shared[];
    const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
    shared[last - thread] = static_cast<int>(thread);
    __syncthreads();
    out[thread] = shared[last - 63 + thread];
  }
};

template <class Route>
void run_on_route() {
  SCOPED_TRACE(Route::info.name);
  const On<Route> on{};
  Buffer<Coin, Soa> coins(count);
  const detail::Bytes pinned(64 * sizeof(int), detail::PinnedMemory{});
  const Span<int> totals(reinterpret_cast<int*>(pinned.data()), 64);
  on.for_each(0, Flip{1}, coins.view(), totals, char{1});
  on.for_each(count, Flip{2}, coins.view(), totals, char{3});
  expect_flipped(coins);
  EXPECT_EQ(totals[1], 300);

  on.launch(1, dim3(8, 8), (Reverse::last + 1) * sizeof(int), Reverse{}, totals);
#ifdef __CUDACC_EXTENDED_LAMBDA__
  const int offset = 100;
  on.for_each(1, [=] __device__(Index i) { totals[i] += offset; });
  on.for_each(
      2, [=] __host__ __device__(Index i, int sign) { totals[i] += sign * offset; }, -1);
#endif
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(std::vector(totals.begin(), totals.begin() + 3), (std::vector{63, -38, 61}));
}

TEST(On, LaunchesBodiesAndLambdasByEveryRoute) {
  REQUIRE_GPU();
  run_on_route<routes::Argument>();
  run_on_route<routes::Constant>();
  run_on_route<routes::Symbol>();
  run_on_route<routes::DeviceStruct>();
  run_on_route<routes::GridConstant>();
  run_on_route<routes::Nested>();
}
#endif

}  // namespace on_test
