// What for_each does for each of its options, and for bodies that stray from their declarations.

#include <algorithm>
#include <array>
#include <layoutbench/for_each.hpp>
#include <thread>

#include "tests/support/spaces.hpp"

namespace options {

using namespace layoutbench;

struct Crate {
  float weight, price;
  std::array<float, 3> sides;
  int moves;
};
LAYOUTBENCH_RECORD(Crate, weight, price, sides, moves);

struct Price {
  using Record = Crate;
  using Reads = Fields<&Crate::weight, &Crate::sides>;
  using Writes = Fields<&Crate::price>;
  struct Params {
    Table<float, 4> rates;
  };
  using Tables = Fields<&Params::rates>;

  static Params at_rate(float rate) {
    Params params;
    params.rates[2] = rate;
    return params;
  }

  LAYOUTBENCH_HD void operator()(Crate& c, const Params& p, const auto& at) const {
    c.price = std::max(c.weight, c.sides[1]) * at.table(p.rates)[2];
  }
};

/// Reads `weight` of its own and of the first record, and changes `moves`. It declares none.
struct Careless {
  using Record = Crate;
  using Writes = Fields<&Crate::price>;

  LAYOUTBENCH_HD void operator()(Crate& c, const auto& at) const {
    c.price += c.weight + at.load(0).weight;
    ++c.moves;
  }
};

struct CarelessPairs {
  using Record = Crate;
  using Reads = Fields<&Crate::sides>;
  using Accumulator = float;
  struct Params {};

  LAYOUTBENCH_HD void pair(float& sum, const Crate&, const Crate& other, const Params&) const {
    sum += other.weight + other.sides[0];
  }
  LAYOUTBENCH_HD void finish(Crate& c, const float& sum, const Params&) const { c.price = sum; }
};

template <class T, int Size>
struct Spread {
  using Record = Crate;
  using Reads = Fields<&Crate::weight>;
  using Result = std::array<T, Size>;
  static constexpr bool grid = true;

  LAYOUTBENCH_HD Result operator()(const Crate& c) const {
    Result result;
    for (int k = 0; k < Size; ++k) {
      result[k] = static_cast<T>(static_cast<int>(c.weight) * 7 + k);
    }
    return result;
  }
};

}  // namespace options

namespace {

using namespace options;

constexpr Index count = 1000;

template <class Layout, class Space>
Buffer<Crate, Layout, Space> crates(Shape shape = count) {
  std::vector<Crate> made(shape.count());
  for (Index i = 0; i < made.size(); ++i) {
    made[i] = {static_cast<float>(i + 1), 10, {1, 2, 3}, 5};
  }
  Buffer<Crate, Layout, Space> buffer(shape);
  copy(made, buffer);
  return buffer;
}

template <class Layout, class Space>
Crate last_of(const Buffer<Crate, Layout, Space>& buffer, Stream stream = nullptr) {
  std::vector<Crate> all(buffer.size());
  copy(buffer, all, stream);
  return all.back();
}

template <class Space>
using Options = OnSpace<Space>;
TYPED_TEST_SUITE(Options, Spaces);

template <class Space, class... Chosen>
void expect_priced() {
  auto buffer = crates<Soa, Space>();
  for (const float rate : {2.0F, 3.0F}) {
    for_each<Price, Chosen...>(buffer, Price::at_rate(rate));
    EXPECT_EQ(last_of(buffer).price, rate * count);
  }
}

TYPED_TEST(Options, AllGiveTheSameResultInAnyOrder) {
  expect_priced<TypeParam>();
  expect_priced<TypeParam, routes::Argument, paths::Scalar>();
  expect_priced<TypeParam, paths::Tuned, routes::Constant>();
  expect_priced<TypeParam, routes::Symbol>();
  expect_priced<TypeParam, routes::DeviceStruct, DeclaredFieldsOnly>();
  expect_priced<TypeParam, routes::GridConstant>();
  expect_priced<TypeParam, routes::Nested>();
  expect_priced<TypeParam, DeclaredFieldsOnly, routes::Texture, paths::Scalar>();
}

template <class Layout, class Space>
void expect_undeclared_fields_kept() {
  auto buffer = crates<Layout, Space>();
  for_each<Careless>(buffer);
  EXPECT_EQ(last_of(buffer).price, 10 + count + 1);
  EXPECT_EQ(last_of(buffer).moves, 6);
  for_each<CarelessPairs>(buffer);
  EXPECT_EQ(last_of(buffer).price, count * (count + 1) / 2 + count);
}

TYPED_TEST(Options, WithoutAnyUndeclaredFieldsAreReadAndWritten) {
  expect_undeclared_fields_kept<Aos, TypeParam>();
  expect_undeclared_fields_kept<Soa, TypeParam>();
}

TYPED_TEST(Options, DeclaredFieldsOnlyLeavesTheOthersAlone) {
  auto buffer = crates<Soa, TypeParam>();
  for_each<Careless, DeclaredFieldsOnly>(buffer);
  EXPECT_EQ(last_of(buffer).moves, 5);
}

#ifdef __CUDACC__
template <class W, class Layout>
void expect_results(Shape shape) {
  auto buffer = crates<Layout, Device>(shape);
  std::vector<typename W::Result> found(shape.count() + 2);
  const detail::Bytes results(found.size() * sizeof(found[0]), detail::DeviceMemory{});
  for_each<W>(buffer, {}, reinterpret_cast<typename W::Result*>(results.data()) + 1);
  LAYOUTBENCH_DETAIL_CUDA(
      cudaMemcpy(found.data(), results.data(), results.size(), cudaMemcpyDefault));
  for (Index i = 0; i < found.size(); ++i) {
    const bool guard = i == 0 || i + 1 == found.size();
    ASSERT_EQ(found[i], guard ? typename W::Result{} : W{}({static_cast<float>(i), 0, {}, 0})) << i;
  }
}

TEST(Results, OfAnySizeArriveWholeAndInPlace) {
  REQUIRE_GPU();
  for (const Shape shape : {Shape::grid(77, 9), Shape::grid(5, 70), Shape::grid(256, 4)}) {
    expect_results<Spread<float, 20>, Soa>(shape);
    expect_results<Spread<std::uint8_t, 3>, Aos>(shape);
    expect_results<Spread<double, 4>, Pitched>(shape);
    expect_results<Spread<int, 75>, Aos>(shape);
  }
}

template <class Route>
void expect_streams_kept_apart() {
  const auto work = [](float rate) {
    const detail::OwnedStream stream = detail::make_stream();
    auto buffer = crates<Soa, Device>(200 * count);
    for (int round = 1; round <= 20; ++round) {
      for_each<Price, Route>(buffer, Price::at_rate(-1), stream.get());
      for_each<Price, Route>(buffer, Price::at_rate(rate * round), stream.get());
      ASSERT_EQ(last_of(buffer, stream.get()).price, rate * round * 200 * count);
    }
  };
  const std::jthread threads[] = {std::jthread(work, 1), std::jthread(work, 32),
                                  std::jthread(work, 1024)};
}

TEST(UploadingRoutes, GiveEachStreamItsOwnParameters) {
  REQUIRE_GPU();
  expect_streams_kept_apart<routes::Constant>();
  expect_streams_kept_apart<routes::Symbol>();
  expect_streams_kept_apart<routes::Nested>();
}

TEST(UploadingRoutes, RefuseAStreamThatIsBeingCaptured) {
  REQUIRE_GPU();
  auto buffer = crates<Soa, Device>();
  const detail::OwnedStream stream = detail::make_stream();
  LAYOUTBENCH_DETAIL_CUDA(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal));
  const std::string message =
      error_of([&] { for_each<Price, routes::Symbol>(buffer, {}, stream.get()); });
  for_each<Price>(buffer, {}, stream.get());
  cudaGraph_t graph = nullptr;
  LAYOUTBENCH_DETAIL_CUDA(cudaStreamEndCapture(stream.get(), &graph));
  LAYOUTBENCH_DETAIL_CUDA(cudaGraphDestroy(graph));
  EXPECT_NE(message.find("use routes::Argument"), std::string::npos) << message;
}
#endif

}  // namespace
