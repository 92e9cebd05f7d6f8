// Everyday lines of C++, each run on a pointer and on a view. test_view_refusals.py has those that
// do not compile outside Aos.

#include <cstring>

#include "tests/support/spaces.hpp"

#ifdef __CUDACC__
#include <thrust/swap.h>

#include <cuda/std/utility>
#endif

namespace pointer_habits {

using namespace layoutbench;

struct Pair {
  float a, b;
};
LAYOUTBENCH_RECORD(Pair, b, a);

struct Hit {
  float x;
  int id;
  double sum;
  float f[2][2];
  Pair pair;

  [[nodiscard]] LAYOUTBENCH_HD float energy() const { return x * f[1][0]; }
  LAYOUTBENCH_HD void bounce() { x = -x; }
  LAYOUTBENCH_HD bool operator==(const Hit& other) const { return id % 2 == other.id % 2; }
  LAYOUTBENCH_HD bool operator<(const Hit& other) const { return id < other.id; }
};
LAYOUTBENCH_RECORD(Hit, x, id, sum, f, pair);

constexpr int count = 40;

std::vector<Hit> hits() {
  std::vector<Hit> all(count);
  for (int i = 0; i < count; ++i) {
    const auto k = static_cast<float>(i * 17 % count);
    all[i] = {k, i, k / 4, {{k + 1, k + 2}, {k + 3, k + 4}}, {k + 5, k + 6}};
  }
  return all;
}

LAYOUTBENCH_HD inline void grow(Hit& hit) { hit.sum += 1; }
LAYOUTBENCH_HD inline float first_of(const Hit& hit) { return hit.f[0][0]; }
LAYOUTBENCH_HD inline void twice(float* numbers) { numbers[1] *= 2; }

LAYOUTBENCH_HD void point(auto p, auto other) {
  auto q = &p[3];
  q->x = 1;
  (q + 2)->f[1][1] = 7;
  q[-1].pair.a = 3;
  (p + 9)->id = static_cast<int>(q - p);
  (1 + p)->sum = *p[4].f[1] + *(p[4].f[0] + 1);
  p->x = (*p).pair.b;
  q = p;
  for (auto end = p + 3; q < end; ++q) {
    q->pair.b += 1;
  }
  auto found = p ? q : nullptr;
  const decltype(found) none = nullptr;
  const bool facts[] = {found != nullptr,   !none,      q == &p[3],   p == q,    p != nullptr,
                        &p[0] == &other[0], p == other, p + 3 == q--, &p[2] == q};
  for (const bool fact : facts) {
    p[10].id = 2 * p[10].id + (fact ? 1 : 0);
  }
  auto row = p[11].f[1];
  row[0] = 5;
}

LAYOUTBENCH_HD void exchange(auto p) {
  using std::swap;
  swap(p[12], p[13]);
  std::swap(p[13], p[14]);
  std::swap(p[14].pair, p[15].pair);
  std::swap(p[15].f, p[16].f);
  Hit local = p[0];
  std::swap(local, p[17]);
  p[18] = local;
#ifdef __CUDACC__
  cuda::std::swap(p[18], p[19]);
  thrust::swap(p[19], p[20]);
#endif
}

LAYOUTBENCH_HD void bind_and_compare(auto p) {
  auto& [a, b] = p[21].pair;
  a -= 2 * b;
  auto& [x, id, sum, f, pair] = p[22];
  f[1][0] = x + pair.a;
  sum = id;
  p[23].id = (p[1] == p[5] ? 1 : 0) + (p[1] != p[2] ? 2 : 0) + (Hit{} < p[6] ? 4 : 0);
}

LAYOUTBENCH_HD void call_helpers(auto p) {
  {
    auto [hit] = hold(p[24]);
    grow(hit);
    hit.bounce();
    // What the holder leaves alone is not stored over this.
    p[24].id = -1;
    p[25].x = hit.energy() + first_of(p[26]);
  }
  const auto [row] = hold(p[27].f[1]);
  twice(row);
  auto [pair] = hold(p[28].pair);
  pair = {pair.b, pair.a};
}

LAYOUTBENCH_HD void all_habits(auto p, auto other) {
  point(p, other);
  exchange(p);
  bind_and_compare(p);
  call_helpers(p);
}

#ifdef __CUDACC__
// Clang, which reads this file for the linter, takes that word only on a pointer.
#ifdef __NVCC__
#define NVCC_RESTRICT __restrict__
#else
#define NVCC_RESTRICT
#endif

template <class Hits>
__global__ void run_habits(Hits NVCC_RESTRICT p, Hits other) {
  all_habits(p, other);
}
#endif

/// No line here is one that the check of copies refuses.
[[maybe_unused]] inline void passes_the_check(View<Hit, detail::CopyCheck> p) { all_habits(p, p); }

template <class Layout>
using PointerHabits = testing::Test;
using HabitLayouts = testing::Types<Aos, AosAligned, Soa, Aosoa<4>, Blocks>;
TYPED_TEST_SUITE(PointerHabits, HabitLayouts);

template <class Layout, class Space>
void expect_as_on_a_pointer(auto run) {
  std::vector<Hit> found = hits();
  std::vector<Hit> expected = hits();
  all_habits(expected.data(), found.data());
  Buffer<Hit, Layout, Space> buffer(count);
  Buffer<Hit, Layout, Space> other(count);
  copy(found, buffer);
  run(buffer.view(), other.view());
  copy(buffer, found);
  for (int i = 0; i < count; ++i) {
    EXPECT_EQ(std::memcmp(&found[i], &expected[i], sizeof(Hit)), 0) << "record " << i;  // NOLINT
  }
}

TYPED_TEST(PointerHabits, MeanTheSameOnAView) {
  expect_as_on_a_pointer<TypeParam, Host>([](auto p, auto other) { all_habits(p, other); });
}

#ifdef __CUDACC__
TYPED_TEST(PointerHabits, MeanTheSameInAKernel) {
  REQUIRE_GPU();
  expect_as_on_a_pointer<TypeParam, Device>(
      [](auto p, auto other) { run_habits<<<1, 1>>>(p.data(), other.data()); });
}
#endif

TEST(AosView, HandsOutRealStructs) {
  std::vector<Hit> mine = hits();
  View<Hit, Aos> view(mine.data(), count);
  static_assert(std::is_same_v<decltype(view[0]), Hit&>);
  static_assert(std::is_same_v<decltype(view.data()), Hit*>);
  auto copied = view[1];
  copied.bounce();
  grow(view[1]);
  EXPECT_EQ(mine[1].x, -copied.x);
  EXPECT_EQ(mine[1].sum, copied.sum + 1);
  view += 2;
  view = view + 1;
  const Hit* const raw = view++;
  EXPECT_EQ(raw, &mine[3]);
  EXPECT_EQ((float*)view, &mine[4].x);  // NOLINT(google-readability-casting)
  EXPECT_EQ(view.size(), count - 4);
}

TEST(ConstView, IsHeldAndPointedInto) {
  Buffer<Hit, Soa, Host> buffer(count);
  copy(hits(), buffer);
  const View<const Hit, Soa> reader = buffer.view();
  auto [hit] = hold(reader[1]);
  static_assert(std::is_same_v<decltype(hit), const Hit&>);
  EXPECT_EQ(hit.energy(), 17 * 20);
  auto q = reader + 0;
  q = &buffer.view()[5];
  EXPECT_EQ(q->id, 5);
}

}  // namespace pointer_habits
