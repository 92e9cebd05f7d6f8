#include "tests/support/spaces.hpp"
#include "tests/support/workloads.hpp"

namespace {

using namespace layoutbench;
using namespace layoutbench::detail;
using namespace workloads;

/// A scalar kernel by one route, with its frame poisoned on the device before the real upload.
template <class Route, class W, class Layout>
class Routed {
 public:
  using K = Kernel<W, Layout, Scalar>;

  Routed(Buffer<RecordOf<W>, Layout>& buffer, const ParamsOf<W>& params, Stream stream = nullptr)
      : stream_(stream) {
    const Mapping& mapping = BufferAccess::mapping(buffer);
    plan_ = plan_launch(K::Loop::geometry, buffer.shape(), mapping.row_records);
    const typename K::KernelFrame frame{K::View::of(mapping), {{plan_.sweep, nullptr}, params}};
    std::memset(channel_->frame(), 0xff, sizeof(frame));
    channel_->upload(stream);
    std::memcpy(channel_->frame(), &frame, sizeof(frame));
    channel_->upload(stream);
    LAYOUTBENCH_DETAIL_CUDA(cudaStreamSynchronize(stream));
  }

  void launch() {
    launch_kernel(code_.function, plan_.blocks, K::threads, channel_->arguments(), stream_);
    LAYOUTBENCH_DETAIL_CUDA(cudaStreamSynchronize(stream_));
  }

  void** arguments() { return channel_->arguments(); }

 private:
  RouteCode code_ = Route::template code<K>();
  std::unique_ptr<Channel> channel_ = code_.open(frame_info<typename K::View, ParamsOf<W>>());
  Stream stream_;
  LaunchPlan plan_{};
};

/// Copies x into m, times a factor that comes from a table.
struct Echo {
  using Record = Body;
  using Reads = Fields<&Body::x>;
  using Writes = Fields<&Body::m>;
  struct Params {
    Table<float, 1> factor;
  };
  using Tables = Fields<&Params::factor>;

  static Params times(float factor) {
    Params params;
    params.factor[0] = factor;
    return params;
  }

  LAYOUTBENCH_HD void operator()(Body& b, const Params& p, const auto& at) const {
    b.m = b.x * at.table(p.factor)[0];
  }
};

Buffer<Body, Aos> ten_bodies() {
  std::vector<Body> bodies;
  bodies.reserve(10);
  for (int i = 0; i < 10; ++i) {
    bodies.push_back({static_cast<float>(i), 0, 0, 0, -1});
  }
  Buffer<Body, Aos> buffer(10);
  copy(bodies, buffer);
  return buffer;
}

std::vector<float> echoes(const Buffer<Body, Aos>& buffer) {
  Body bodies[10];
  copy(buffer, bodies);
  std::vector<float> values;
  values.reserve(10);
  for (const Body& body : bodies) {
    values.push_back(body.m);
  }
  return values;
}

const std::vector<float> zero_to_nine{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};

template <class... Routes>
testing::Types<Routes...> as_test_types(TypeList<Routes...>);

template <class Route>
using EveryRoute = OnSpace<Device>;
TYPED_TEST_SUITE(EveryRoute, decltype(as_test_types(AllRoutes{})));

TYPED_TEST(EveryRoute, ReachesTenBodies) {
  Buffer<Body, Aos> bodies = ten_bodies();
  Routed<TypeParam, Echo, Aos>(bodies, Echo::times(1)).launch();
  EXPECT_EQ(echoes(bodies), zero_to_nine);
}

TYPED_TEST(EveryRoute, KeepsTwoStreamsApartJustWhenItSaysSo) {
  const OwnedStream first_stream = make_stream();
  const OwnedStream second_stream = make_stream();
  Buffer<Body, Aos> first = ten_bodies();
  Buffer<Body, Aos> second = ten_bodies();
  // Both uploads land before either launch, as they may when two streams run side by side.
  Routed<TypeParam, Echo, Aos> first_launch(first, Echo::times(1), first_stream.get());
  Routed<TypeParam, Echo, Aos> second_launch(second, Echo::times(3), second_stream.get());
  first_launch.launch();
  second_launch.launch();
  EXPECT_EQ(echoes(second)[9], 27);
  EXPECT_EQ(echoes(first) == zero_to_nine, TypeParam::info.stream_safe);
}

__device__ Body* bodies_symbol;
__device__ Index count_symbol;

__global__ void echo_through_symbols() {
  if (threadIdx.x < count_symbol) {
    bodies_symbol[threadIdx.x].m = bodies_symbol[threadIdx.x].x;
  }
}

TEST(SymbolRoute, SetsAPointerAndACountForAKernelWithoutArguments) {
  REQUIRE_GPU();
  const Buffer<Body, Aos> bodies = ten_bodies();
  set_symbol(bodies_symbol, reinterpret_cast<Body*>(BufferAccess::mapping(bodies).address(0, 0)),
             nullptr);
  set_symbol(count_symbol, 10, nullptr);
  launch(echo_through_symbols, 1, 32, nullptr);
  EXPECT_EQ(echoes(bodies), zero_to_nine);
}

TEST(SymbolRoute, AddsToTheFirstColumnOfAPitchedGridAndLeavesThePadding) {
  REQUIRE_GPU();
  static_assert(std::is_same_v<decltype(Pitched::View<Site>::Plane::pitch_bytes), std::size_t>);
  Buffer<Site, Pitched> grid(Shape::grid(16, 16));
  const Region& plane = BufferAccess::mapping(grid).regions[0];
  ASSERT_GT(plane.pitch_bytes, plane.row_bytes);
  const Index pitch = plane.pitch_bytes / sizeof(double);
  std::vector<double> expected(16 * pitch);
  for (Index i = 0; i < expected.size(); ++i) {
    expected[i] = i % pitch < 16 ? 0 : -1;
  }
  DeviceMemory{}.write(plane.base, expected.data(), 16 * plane.pitch_bytes);

  Routed<Symbol, FirstColumn, Pitched>(grid, {}).launch();

  std::vector<double> found(expected.size());
  LAYOUTBENCH_DETAIL_CUDA(
      cudaMemcpy(found.data(), plane.base, 16 * plane.pitch_bytes, cudaMemcpyDeviceToHost));
  for (Index row = 0; row < 16; ++row) {
    expected[row * pitch] = 40000;
  }
  EXPECT_EQ(found, expected);
}

TEST(NestedRoute, HoldsOnlyDeviceAddresses) {
  REQUIRE_GPU();
  Buffer<Body, Aos> bodies = ten_bodies();
  Routed<Nested, Echo, Aos> routed(bodies, Echo::times(1));
  // From the argument to the outer struct, from there to the view, and from there to the bodies.
  void* pointer = *static_cast<void**>(routed.arguments()[0]);
  for (int hop = 0; hop < 2; ++hop) {
    cudaPointerAttributes attributes{};
    LAYOUTBENCH_DETAIL_CUDA(cudaPointerGetAttributes(&attributes, pointer));
    ASSERT_EQ(attributes.type, cudaMemoryTypeDevice) << hop;
    LAYOUTBENCH_DETAIL_CUDA(cudaMemcpy(&pointer, pointer, sizeof(pointer), cudaMemcpyDeviceToHost));
  }
  EXPECT_EQ(pointer, BufferAccess::mapping(bodies).address(0, 0));
}

}  // namespace
