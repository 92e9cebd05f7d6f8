#include "tests/support/records.hpp"
#include "tests/support/spaces.hpp"

namespace {

using namespace layoutbench;
using records::Tagged;

std::vector<Tagged> numbered(Index count) {
  std::vector<Tagged> all(count);
  for (Index i = 0; i < count; ++i) {
    all[i] = {static_cast<std::uint8_t>(i), static_cast<double>(i) + 0.5};
  }
  return all;
}

template <class Space>
using Buffers = OnSpace<Space>;
TYPED_TEST_SUITE(Buffers, Spaces);

TYPED_TEST(Buffers, StartAsZeroAndTakeOnlyTheFieldsAskedFor) {
  Buffer<Tagged, Aosoa32, TypeParam> tiles(100);
  Buffer<Tagged, Pitched, TypeParam> rows(Shape::grid(10, 10));
  copy<Fields<&Tagged::b>>(numbered(100), tiles);
  copy(tiles, rows);
  std::vector<Tagged> back = numbered(100);
  copy(rows, std::span(back));
  EXPECT_EQ(back[99].a, 0);
  EXPECT_EQ(back[99].b, 99.5);
}

TYPED_TEST(Buffers, OfUnequalLengthAreRefusedAndLeftAsTheyWere) {
  Buffer<Tagged, Soa, TypeParam> buffer(4);
  copy(numbered(4), buffer);
  std::vector<Tagged> longer(5, Tagged{9, 9});
  EXPECT_EQ(error_of([&] { copy(buffer, longer); }),
            "cannot copy 4 records of Tagged into 5; give both ends the same length");
  EXPECT_NE(error_of([&] { copy(longer, buffer); }), "");
  EXPECT_EQ(longer[3].b, 9);
  longer.pop_back();
  copy(buffer, longer);
  EXPECT_EQ(longer[3].b, 3.5);
}

TYPED_TEST(Buffers, MayBeEmptyOrMovedFrom) {
  Buffer<Tagged, Blocks, TypeParam> first(3);
  copy(numbered(3), first);
  const Buffer<Tagged, Blocks, TypeParam> second = std::move(first);
  EXPECT_EQ(first.size(), 0U);  // NOLINT(bugprone-use-after-move)
  copy(numbered(0), first);
  EXPECT_EQ((Buffer<Tagged, Pitched, TypeParam>(0).size()), 0U);
  Tagged back[3] = {};
  copy(second, back);
  EXPECT_EQ(back[2].b, 2.5);
}

/// Refuses its second allocation, and counts those that are alive.
class FailingMemory final : public detail::HostMemory {
 public:
  static inline int alive = 0;

 private:
  [[nodiscard]] detail::Allocation reserve(Index bytes) const override {
    if (alive == 1) {
      throw TooLarge("full");
    }
    ++alive;
    return {std::malloc(bytes), [](void* memory) {
              std::free(memory);
              --alive;
            }};
  }
};

TEST(Storage, FreesWhatItHadWhenAnAllocationFails) {
  const FailingMemory memory{};
  EXPECT_THROW(detail::Storage(Pitched::map<Tagged>(10), memory), TooLarge);
  EXPECT_EQ(FailingMemory::alive, 0);
}

#ifdef __CUDACC__
TEST(DeviceBuffer, ThatDoesNotFitNamesTheBytesAndLeaksNothing) {
  REQUIRE_GPU();
  const Buffer<Tagged, Soa, Device> warm_up(1);
  // The plane of `a` fits, and that of `b` does not.
  const Index count = detail::free_device_bytes() / 8 / 8192 * 8192;
  const std::string message = error_of([&] { Buffer<Tagged, Pitched, Device> buffer(count); });
  EXPECT_NE(message.find("needs " + std::to_string(8 * count) + " bytes"), std::string::npos);
  EXPECT_NE(message.find("are free"), std::string::npos) << message;
  EXPECT_GT(detail::free_device_bytes(), 8 * count - count / 2);
}

TEST(DeviceBuffer, WithARowPastThePitchLimitNamesTheLimit) {
  REQUIRE_GPU();
  const std::string message = error_of(
      [] { Buffer<records::OneWord, Pitched, Device> buffer(Shape::grid(Index{1} << 29U, 1)); });
  EXPECT_NE(message.find("pitch limit of 2147483647 bytes"), std::string::npos) << message;
}

TEST(DeviceBuffer, CopiesAreOrderedInTheirStreamWithBoundedScratch) {
  REQUIRE_GPU();
  const Index count = 10000019;
  const detail::OwnedStream stream = detail::make_stream();
  Buffer<Tagged, Aos, Pinned> first(count), second(count);
  Buffer<Tagged, Soa, Device> soa(count);
  Buffer<Tagged, Blocks, Device> blocks(count);
  std::vector<Tagged> host = numbered(count);
  copy(host, first);
  const Index free_before = detail::free_device_bytes();
  copy(first, soa, stream.get());
  copy(soa, blocks, stream.get());
  copy(blocks, second, stream.get());
  copy(second, soa, stream.get());
  std::fill(host.begin(), host.end(), Tagged{});
  copy(soa, host, stream.get());
  Index wrong = 0;
  for (Index i = 0; i < count; ++i) {
    wrong += host[i].b != static_cast<double>(i) + 0.5 || host[i].a != static_cast<std::uint8_t>(i);
  }
  EXPECT_EQ(wrong, 0U);
  // The streams and the kernel's code take a few megabytes beside the scratch.
  EXPECT_LE(free_before, detail::free_device_bytes() + (Index{80} << 20U));
}
#endif

}  // namespace
