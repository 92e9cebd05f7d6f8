#include <algorithm>
#include <numeric>

#include "tests/support/records.hpp"
#include "tests/support/spaces.hpp"

#ifdef __CUDACC__
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/reverse.h>
#include <thrust/sort.h>
#endif

namespace views {

using namespace layoutbench;
using records::Point;

struct Probe {
  Point place;
  float readings[2][3];
  Point marks[2];
  int size;  // A name that a view has too.
  float weight;
};
LAYOUTBENCH_RECORD(Probe, place, readings, marks, size, weight);

// The compilers of host and device must both find these.
static_assert(sizeof(View<Probe, Aos>) == 32 && sizeof(View<Probe, Blocks>) == 48);
static_assert(sizeof(View<Probe, Soa>().begin()) == 40);

constexpr Index count = 300;

std::vector<Probe> probes() {
  std::vector<Probe> all(count);
  for (int i = 0; i < static_cast<int>(count); ++i) {
    const auto f = static_cast<float>(i);
    all[i] = {{f, 1, 2}, {{f, 2, 3}, {4, 5, -f}}, {{7, 8, 9}, {f, 11, 12}}, i * 7 % 300, 1};
  }
  return all;
}

/// One text for a plain pointer and for a view.
struct Mingle {
  LAYOUTBENCH_HD void operator()(auto p, Index i) const {
    auto& own = p[i];
    auto weight = own.weight;
    weight += 1;
    own.weight = std::max(p[i].readings[i % 2][i % 3], weight);
    for (float& reading : own.readings[1]) {
      reading *= 2;
    }
    const Point place = own.place;
    own.place = own.marks[i % 2];
    own.marks[1] = place;
    own.marks[i % 2].y += 0.5;
    Probe whole = p[i];
    whole.size += 1000;
    p[i] = whole;
  }
};

#ifdef __CUDACC__
template <class V>
__global__ void mingle(V view) {
  Mingle{}(view, threadIdx.x + Index{blockIdx.x} * blockDim.x);
}

template <class V>
__global__ void weigh(V view) {
  atomicAdd(&view[threadIdx.x % 2].readings[1][threadIdx.x % 3], 1.0F);
}

__global__ void reverse_through_shared(View<Probe, Soa> view) {
  __shared__ uint4 memory[32 * sizeof(Probe) / sizeof(uint4)];
  const View<Probe, Aosoa<32>> tile(static_cast<void*>(memory), 32);
  tile[threadIdx.x] = view[threadIdx.x];
  __syncthreads();
  view[threadIdx.x] = tile[31 - threadIdx.x];
}
#endif

}  // namespace views

namespace {

using namespace views;

template <class Layout, class Space = Host>
Buffer<Probe, Layout, Space> filled(Shape shape = count) {
  Buffer<Probe, Layout, Space> buffer(shape);
  copy(probes(), buffer);
  return buffer;
}

void expect_records(const auto& found, const std::vector<Probe>& expected) {
  std::vector<Probe> back(expected.size());
  copy(found, back);
  EXPECT_EQ(std::memcmp(back.data(), expected.data(), back.size() * sizeof(Probe)), 0);
}

std::vector<Probe> mingled() {
  std::vector<Probe> all = probes();
  for (Index i = 0; i < count; ++i) {
    Mingle{}(all.data(), i);
  }
  return all;
}

template <class Layout>
using EveryView = testing::Test;
using ViewLayouts = testing::Types<Aos, Soa, Aosoa<4>, Pitched, Blocks, PerMember,
                                   Groups<Padded<Fields<&Probe::size, &Probe::marks>>>>;
TYPED_TEST_SUITE(EveryView, ViewLayouts);

TYPED_TEST(EveryView, RunsTheTextOfAPointer) {
  auto buffer = filled<TypeParam>();
  for (Index i = 0; i < count; ++i) {
    Mingle{}(buffer.view(), i);
  }
  expect_records(buffer.view(), mingled());
}

TYPED_TEST(EveryView, LoadsAndStoresSomeFieldsOfAGrid) {
  auto buffer = filled<TypeParam>(Shape::grid(25, 12));
  const View<const Probe, TypeParam> reader = buffer.view();
  EXPECT_EQ(reader.shape().height(), 12U);
  EXPECT_EQ(reader(3, 4).place.x, 79);
  static_assert(std::is_same_v<decltype((reader[0].weight)), const float&>);
  Probe part = load<Fields<&Probe::place>>(reader, 79);
  EXPECT_EQ(part.place.z, 2);
  EXPECT_EQ(part.weight, 0);
  part.size = -5;
  store<Fields<&Probe::size>>(buffer.view(), 80, part);
  std::vector<Probe> expected = probes();
  expected[80].size = -5;
  expect_records(reader, expected);
}

TYPED_TEST(EveryView, ServesTheStandardAlgorithms) {
  auto buffer = filled<TypeParam>();
  const auto view = buffer.view();
  static_assert(std::random_access_iterator<decltype(view.begin())>);
  const auto last_readings = column<&Probe::marks>(view, 1);
  EXPECT_EQ(last_readings[17].x, 17);
  const auto sizes = column<&Probe::size>(view);
  EXPECT_EQ(std::accumulate(sizes, sizes + count, 0), 299 * 300 / 2);
  const auto smaller = [](const auto& a, const auto& b) { return a.size < b.size; };
  std::sort(view.begin(), view.end(), smaller);
  std::vector<Probe> expected = probes();
  std::sort(expected.begin(), expected.end(), smaller);
  expect_records(buffer, expected);
}

template <class Pointer>
bool is(auto found) {
  return std::is_same_v<decltype(found), Pointer>;
}

TEST(Column, IsAPlainPointerWhereTheLayoutHasOne) {
  using records::Splat;
  EXPECT_TRUE(is<float*>(column<&Probe::weight>(View<Probe, Soa>())));
  EXPECT_TRUE(is<const Point*>(column<&Probe::place>(View<const Probe, PerMember>())));
  EXPECT_TRUE(is<float*>(column<&Splat::harmonics>(View<Splat, Soa>(), 5)));
  EXPECT_FALSE(is<float*>(column<&Probe::weight>(View<Probe, Aosoa32>())));
}

TEST(View, LiesOverMemoryThatTheCallerOwns) {
  std::vector<Probe> mine = probes();
  const View<Probe, Aos> structs(mine.data(), count);
  std::vector<std::byte> bytes(View<Probe, Soa>::bytes_for(count));
  const View<Probe, Soa> arrays(bytes.data(), Shape::grid(30, 10));
  copy(structs, arrays);
  arrays(9, 29).weight = 3;
  structs[0] = arrays[count - 1];
  EXPECT_EQ(mine[0].place.x, 299);
  EXPECT_EQ(mine[0].weight, 3);
}

TEST(View, ReachesTheMembersOfAPackedStructByValue) {
  records::Packed two[2] = {{1, 2, 3}, {4, 5, 6}};
  const View<records::Packed, Aos> view(two, 2);
  view[1].value = view[0].value + 10;
  EXPECT_EQ(std::uint32_t{two[1].value}, 12U);
}

#ifdef __CUDACC__
struct IsEven {
  LAYOUTBENCH_HD bool operator()(const Probe& probe) const { return probe.size % 2 == 0; }
};

struct Unweigh {
  __device__ void operator()(auto&& element) const {
    if constexpr (requires { element.weight; }) {
      element.weight = 0;
    } else {
      thrust::get<0>(element).weight = 0;
    }
  }
};

struct Smaller {
  LAYOUTBENCH_HD bool operator()(const Probe& a, const Probe& b) const { return a.size < b.size; }
};

TYPED_TEST(EveryView, RunsTheTextOfAPointerInAKernel) {
  REQUIRE_GPU();
  auto buffer = filled<TypeParam, Device>();
  mingle<<<3, 100>>>(buffer.view());
  weigh<<<1, 60>>>(buffer.view());
  std::vector<Probe> expected = mingled();
  for (int k = 0; k < 6; ++k) {
    expected[k % 2].readings[1][k % 3] += 10;
  }
  expect_records(buffer.view(), expected);
}

TEST(View, ServesThrust) {
  REQUIRE_GPU();
  auto buffer = filled<Aosoa<4>, Device>();
  const auto view = buffer.view();
  const auto sizes = column<&Probe::size>(view);
  EXPECT_EQ(thrust::reduce(thrust::device, sizes, sizes + count), 299 * 300 / 2);
  Buffer<Probe, Soa> kept(count / 2);
  const auto even = kept.view();
  EXPECT_TRUE(thrust::copy_if(thrust::device, view.begin(), view.end(), even.begin(), IsEven{}) ==
              even.end());
  thrust::sort(thrust::device, even.begin(), even.end(), Smaller{});
  std::vector<Probe> expected = probes();
  std::erase_if(expected, [](const Probe& probe) { return !IsEven{}(probe); });
  std::sort(expected.begin(), expected.end(), Smaller{});
  expect_records(kept, expected);
  // Through a tuple of references, and through Thrust's own `&`.
  const auto zipped = thrust::make_zip_iterator(even.begin(), sizes);
  thrust::for_each(thrust::device, zipped, zipped + 1, Unweigh{});
  thrust::for_each(thrust::device, even.begin() + 1, even.begin() + 2, Unweigh{});
  expected[0].weight = expected[1].weight = 0;
  expect_records(kept, expected);
}

TEST(View, ZippedRecordsMoveAsStructsDo) {
  const auto shuffle = [](auto records) {
    std::vector<int> keys(count);
    const auto zipped = thrust::make_zip_iterator(records, keys.data());
    thrust::reverse(thrust::host, zipped, zipped + count);
    thrust::copy(thrust::host, zipped + 20, zipped + 30, zipped);
    auto first = zipped[40];
    auto second = zipped[41];
    std::swap(thrust::get<0>(first), thrust::get<0>(second));
    records[50] = thrust::get<0>(first);
    thrust::get<0>(first) = thrust::get<0>(second);
    auto [held] = hold(thrust::get<0>(second));
    held.size += 1;
  };
  auto buffer = filled<Soa, Host>();
  shuffle(buffer.view().begin());
  std::vector<Probe> expected = probes();
  shuffle(expected.data());
  expect_records(buffer, expected);
}

TEST(View, LiesOverSharedMemory) {
  REQUIRE_GPU();
  auto buffer = filled<Soa, Device>();
  reverse_through_shared<<<1, 32>>>(buffer.view());
  std::vector<Probe> expected = probes();
  std::reverse(expected.begin(), expected.begin() + 32);
  expect_records(buffer, expected);
}
#endif

}  // namespace
