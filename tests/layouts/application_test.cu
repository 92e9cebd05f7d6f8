// Copies among the streams, graphs and threads of an application.

#include <sched.h>

#include <layoutbench/for_each.hpp>
#include <thread>

#include "tests/support/spaces.hpp"
#ifdef __CUDACC__
#include <thrust/device_vector.h>

#include <atomic>
#endif

namespace application {

using namespace layoutbench;

struct Parcel {
  std::uint32_t number, sender;
  double weight;
};
LAYOUTBENCH_RECORD(Parcel, number, sender, weight);

struct Stamp {
  using Record = Parcel;
  using Updates = Fields<&Parcel::sender>;

  LAYOUTBENCH_HD void operator()(Parcel& parcel) const { ++parcel.sender; }
};

#ifdef __CUDACC__
__global__ void wait_until(const volatile int* opened) {
  // Gives up after some seconds, so that a test that fails does not hang.
  for (int turn = 0; turn < 5000 && *opened == 0; ++turn) {
    __nanosleep(1000000);
  }
}

struct TouchLastByte {
  __device__ void operator()(Index bytes, unsigned* launches) const {
    extern __shared__ char room[];
    room[bytes - 1] = 1;
    atomicAdd(launches, 1);
  }
};
#endif

}  // namespace application

namespace {

using namespace application;

std::vector<Parcel> parcels(Index count, std::uint32_t sender) {
  std::vector<Parcel> all(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    all[i] = {i, sender, 0.5};
  }
  return all;
}

bool are_from(std::uint32_t sender, const auto& held, Stream stream = nullptr) {
  std::vector<Parcel> found(held.size());
  layoutbench::copy(held, found, stream);
  const std::vector<Parcel> expected = parcels(found.size(), sender);
  return std::memcmp(found.data(), expected.data(), found.size() * sizeof(Parcel)) == 0;
}

TEST(OverlappingEnds, AreMovedWholeOrRefused) {
  std::vector<Parcel> all = parcels(10, 1);
  const std::span<Parcel> span(all);
  const std::string message =
      error_of([&] { copy<Fields<&Parcel::number>>(span.first(9), span.last(9)); });
  EXPECT_NE(message.find("overlap"), std::string::npos);
  EXPECT_TRUE(are_from(1, all));
  copy(span.first(9), span.last(9));
  EXPECT_EQ(all[9].number, 8U);
}

/// It is made before `main`, also where there is no GPU.
Buffer<Parcel, Aosoa32> sized_later;

TEST(GlobalBuffer, IsEmptyUntilItGetsASize) {
  EXPECT_EQ(sized_later.size(), 0U);
  EXPECT_FALSE(sized_later.view());
  EXPECT_NO_THROW(copy(parcels(0, 1), sized_later));
  Buffer<Parcel, Soa, Host> local;
  local = Buffer<Parcel, Soa, Host>(5);
  copy(parcels(5, 1), local);
  EXPECT_TRUE(are_from(1, local));
}

#ifdef __CUDACC__
using detail::make_stream;
using detail::OwnedStream;

// CUDA maps all streams onto 8 hardware queues by default, in which one stream can hold up another.
// With this many, any wait that is left is the library's.
[[maybe_unused]] const int queues_set = setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);

/// More than the scratch holds at once.
constexpr Index many = 3000017;

class Application : public OnSpace<Device> {
 protected:
  template <class Layout = Aos>
  static Buffer<Parcel, Layout, Pinned> pinned(std::uint32_t sender) {
    Buffer<Parcel, Layout, Pinned> buffer(many);
    copy(parcels(many, sender), buffer);
    return buffer;
  }

  static auto capture(Stream stream, auto work) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    LAYOUTBENCH_DETAIL_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work();
    LAYOUTBENCH_DETAIL_CUDA(cudaStreamEndCapture(stream, &graph));
    LAYOUTBENCH_DETAIL_CUDA(cudaGraphInstantiate(&runnable, graph, 0));
    LAYOUTBENCH_DETAIL_CUDA(cudaGraphDestroy(graph));
    return detail::Owned<cudaGraphExec_t, cudaGraphExecDestroy>(runnable);
  }
};

TEST_F(Application, ReplaysACapturedCopyBesideAnother) {
  const OwnedStream first = make_stream();
  const OwnedStream second = make_stream();
  const auto ones = pinned(1);
  const auto twos = pinned(2);
  auto back = pinned<Aosoa32>(0);
  Buffer<Parcel, Soa> a(many), b(many);
  const auto graph = capture(first.get(), [&] {
    copy(ones, a, first.get());
    copy(a, back, first.get());
  });
  for (int round = 0; round < 3; ++round) {
    LAYOUTBENCH_DETAIL_CUDA(cudaGraphLaunch(graph.get(), first.get()));
    copy(twos, b, second.get());
    ASSERT_TRUE(are_from(1, back, first.get()));
    ASSERT_TRUE(are_from(2, b, second.get()));
  }
}

TEST_F(Application, KeepsACaptureThatPageableMemoryCannotJoin) {
  const OwnedStream captured = make_stream();
  const OwnedStream other = make_stream();
  Buffer<Parcel, Soa> a(many), b(many);
  std::string message;
  capture(captured.get(), [&] {
    message = error_of([&] { copy(parcels(many, 1), a, captured.get()); });
    copy(parcels(many, 2), b, other.get());
  });
  EXPECT_NE(message.find("pinned"), std::string::npos) << message;
  EXPECT_TRUE(are_from(2, b));
}

TEST_F(Application, CopiesInAnIdleStreamWhileOthersWait) {
  const auto ones = pinned(1);
  const auto twos = pinned(2);
  const OwnedStream waiting = make_stream();
  const OwnedStream idle = make_stream();
  Buffer<Parcel, Soa> a(many), b(many);
  // Loading a kernel waits for those that run.
  copy(twos, a);
  ASSERT_TRUE(are_from(2, a));
  const detail::Bytes gate(sizeof(int), detail::PinnedMemory{});
  int& opened = *reinterpret_cast<int*>(gate.data());
  wait_until<<<1, 1, 0, waiting.get()>>>(&opened);
  copy(ones, a, waiting.get());
  copy(twos, b, idle.get());
  EXPECT_TRUE(are_from(2, b, idle.get()));
  EXPECT_EQ(cudaStreamQuery(waiting.get()), cudaErrorNotReady);
  std::atomic_ref(opened).store(1);
  EXPECT_TRUE(are_from(1, a, waiting.get()));
}

TEST_F(Application, TellsTheDefaultStreamsOfTwoThreadsApart) {
  const auto ones = pinned(1);
  const auto twos = pinned(2);
  Buffer<Parcel, Soa> a(many), b(many);
  copy(twos, a);
  ASSERT_TRUE(are_from(2, a));
  const detail::Bytes gate(sizeof(int), detail::PinnedMemory{});
  int& opened = *reinterpret_cast<int*>(gate.data());
  wait_until<<<1, 1, 0, cudaStreamPerThread>>>(&opened);
  copy(ones, a, cudaStreamPerThread);
  std::jthread([&] {
    copy(twos, b, cudaStreamPerThread);
    LAYOUTBENCH_DETAIL_CUDA(cudaStreamSynchronize(cudaStreamPerThread));
  }).join();
  EXPECT_EQ(cudaStreamQuery(cudaStreamPerThread), cudaErrorNotReady);
  std::atomic_ref(opened).store(1);
  EXPECT_TRUE(are_from(1, a, cudaStreamPerThread));
  EXPECT_TRUE(are_from(2, b));
}

TEST_F(Application, LaunchesOneBodyFromTwoThreadsWithOtherSharedMemory) {
  constexpr unsigned rounds = 2000;
  const detail::Bytes count(sizeof(unsigned), detail::PinnedMemory{});
  auto* const launches = reinterpret_cast<unsigned*>(count.data());
  const auto launch = [launches](Index bytes) {
    for (unsigned round = 0; round < rounds; ++round) {
      ASSERT_EQ(error_of([&] { On<>{}.launch(1, 1, bytes, TouchLastByte{}, bytes, launches); }),
                "");
    }
  };
  std::jthread little(launch, 1024);
  launch(60 * 1024);
  little.join();
  LAYOUTBENCH_DETAIL_CUDA(cudaDeviceSynchronize());
  EXPECT_EQ(*launches, 2 * rounds);
}

TEST_F(Application, CopiesFromMoreThreadsThanThereIsScratchFor) {
  std::jthread threads[7];
  for (std::uint32_t sender = 0; sender < std::size(threads); ++sender) {
    threads[sender] = std::jthread([sender] {
      const OwnedStream stream = make_stream();
      const auto mine = pinned(sender);
      Buffer<Parcel, Soa> buffer(many);
      for (int round = 0; round < 8; ++round) {
        copy(mine, buffer, stream.get());
      }
      EXPECT_TRUE(are_from(sender, buffer, stream.get()));
    });
  }
}

TEST_F(Application, RunsABodyOnAPinnedBufferAfterTheCopyToIt) {
  const OwnedStream stream = make_stream();
  Buffer<Parcel, Soa> on_device(many);
  copy(parcels(many, 4), on_device);
  auto on_host = pinned(0);
  copy(on_device, on_host, stream.get());
  for_each<Stamp>(on_host, {}, stream.get());
  EXPECT_TRUE(are_from(5, on_host, stream.get()));
}

TEST_F(Application, CopiesDeviceSpansThrustVectorsAndManagedMemory) {
  const std::vector<Parcel> ones = parcels(1000, 1);
  const thrust::device_vector<Parcel> source(ones.begin(), ones.end());
  thrust::device_vector<Parcel> target(1000);
  Parcel* managed = nullptr;
  LAYOUTBENCH_DETAIL_CUDA(cudaMallocManaged(&managed, 1000 * sizeof(Parcel)));
  const detail::Owned<void*, cudaFree> owner(managed);
  Buffer<Parcel, Soa> buffer(1000);
  copy(source, buffer);
  copy(buffer, std::span(managed, 1000));
  copy(View<const Parcel, Aos>(managed, 1000), target);
  EXPECT_EQ(detail::find_memory(managed), detail::Where::device);
  EXPECT_TRUE(are_from(1, target));
  EXPECT_TRUE(are_from(1, std::span(target.data().get(), 1000)));
}

TEST(HelperThreads, FollowTheAffinity) {
  std::jthread([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
    EXPECT_EQ(detail::allowed_cores(), 1U);
  }).join();
}

/// Copies once more when the program ends.
struct Checkpoint {
  Buffer<Parcel, Soa> buffer{1000};

  ~Checkpoint() {
    try {
      std::fputs(are_from(3, buffer) ? "saved" : "lost", stderr);
    } catch (const std::exception& error) {
      std::fputs(error.what(), stderr);
    }
  }
};

using Exit = Application;

TEST_F(Exit, IsCleanAfterAResetAndWithACopyInAStaticDestructor) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto reset = [] {
    {
      Buffer<Parcel, Soa> buffer(many);
      copy(pinned(1), buffer);
      copy(parcels(many, 1), buffer);
    }
    std::exit(cudaDeviceReset());
  };
  EXPECT_EXIT(reset(), testing::ExitedWithCode(0), "");
  const auto save = [] {
    static Checkpoint checkpoint;
    copy(parcels(1000, 3), checkpoint.buffer);
    std::exit(0);
  };
  EXPECT_EXIT(save(), testing::ExitedWithCode(0), "saved");
}
#endif

}  // namespace
