#include "bench/check/verifier.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <layoutbench/benchmark.hpp>

namespace verifier_test {

using namespace layoutbench;
using namespace layoutbench::detail;

/// A float and a counter, which the library cannot tell apart.
class Total {
 public:
  void add(float value) {
    sum_ += value;
    ++count_;
  }
  void miscount() { ++count_; }

 private:
  float sum_;
  std::uint32_t count_;
};

struct Item {
  float x, edge;
  int side;
  Total tally;
};
LAYOUTBENCH_RECORD(Item, x, edge, side, tally);

/// Record 7 lies exactly on its edge, and record 8 asks whether another's edge is past 1.25.
struct Sort {
  using Record = Item;
  using Reads = Fields<&Item::edge>;
  using Updates = Fields<&Item::x, &Item::tally>;
  using Writes = Fields<&Item::side>;

  static void init(Item& item, const Place& at, Random& /*random*/) {
    item.edge = at.index == 7 ? item.x : at.index == 9 ? 1.25F : 2;
  }

  void operator()(Item& item, const auto& at) const {
    item.side = at.index == 8 ? at.load(9).edge > 1.25F : item.x < item.edge;
    item.tally.add(item.x);
    item.x *= 3;
  }
};

struct StrictSort : Sort {
  static constexpr Tolerance tolerance{};
};

/// Its step is small beside the value that it changes.
struct Creep {
  using Record = Item;
  using Updates = Fields<&Item::x>;

  static void init(Item& item, const Place& at, Random& /*random*/) {
    item.x = at.index == 0 ? 1e30F : 400;
  }

  void operator()(Item& item) const { item.x += 1e-3F; }
};

/// What the verifier says once `spoil` has changed a record of the right output.
template <class W = Sort>
std::string verdict(Index index, const std::function<void(Item&)>& spoil, Index count = 5000) {
  static const Scenario scenario =
      scenario_of(describe_workload<W, Fields<>, TypeList<Aos>>("sort", TypeList<>{}));
  const auto backend = open_host_backend("", true);
  const Workspace workspace(*backend, scenario, count, 1);
  Verifier verifier(workspace);
  RecordRunner runner(workspace.problem);
  const Batch got = runner.run(runner.inputs(0, count), {});
  spoil(*reinterpret_cast<Item*>(got.element(0, index)));
  try {
    verifier.verify([&] {
      Placed placed = workspace.allocate_apart({0});
      backend->copy({got.mapping(0, count), false}, {placed.mappings[0], true}, count);
      return placed;
    });
  } catch (const Error& error) {
    return std::string(error.what()).substr(std::strlen("wrong result: "));
  }
  return "right";
}

void flip_side(Item& item) { item.side = 1 - item.side; }
void next_x(Item& item) { item.x = std::nextafter(item.x, 9.0F); }

TEST(Verifier, RoundingPassesAndMoreDoesNot) {
  EXPECT_EQ(verdict(4999, next_x), "right");
  EXPECT_EQ(verdict(4999, [](Item& i) { i.x *= 1.0001F; }).find("Item.x of record 4999 is"), 0U);
  EXPECT_EQ(verdict(4999, [](Item& i) { i.x = NAN; }).find("Item.x of record 4999 is nan"), 0U);
}

TEST(Verifier, AValueThatFollowsItsStartIsNotExcusedByAnotherStart) {
  for (int ulps = 512; ulps <= 65536; ulps *= 2) {
    const auto shift = [=](Item& item) {
      item.x = 3 * std::bit_cast<float>(std::bit_cast<int>(item.x / 3) + ulps);
    };
    EXPECT_EQ(verdict(3, shift).find("Item.x of record 3"), 0U) << ulps;
  }
}

TEST(Verifier, AnErrorAsLargeAsTheChangeFailsWhateverElseIsInTheField) {
  for (const Index index : {3, 4999}) {
    const std::string found = verdict<Creep>(index, [](Item& i) { i.x = 400; });
    EXPECT_EQ(found.find("Item.x of record " + std::to_string(index)), 0U) << found;
    EXPECT_EQ(verdict<Creep>(index, next_x), "right");
  }
}

TEST(Verifier, FindsAWrongRecordInTheFirstChunkAndInTheLast) {
  // A chunk has 16 MiB.
  constexpr Index count = 850000;
  for (const Index index : {Index{3}, count - 1}) {
    const std::string found = verdict<Creep>(
        index, [](Item& i) { i.x = 400; }, count);
    EXPECT_EQ(found.find("Item.x of record " + std::to_string(index)), 0U) << found;
  }
}

TEST(Verifier, AnIntegerMayFlipOnlyAtItsThreshold) {
  EXPECT_EQ(verdict(7, flip_side), "right");
  EXPECT_EQ(verdict(8, flip_side), "right");
  EXPECT_EQ(verdict(6, flip_side), "Item.side of record 6 is 0, and should be 1");
  EXPECT_EQ(verdict(7, [](Item& i) { i.side = 2; }), "Item.side of record 7 is 2, and should be 0");
}

TEST(Verifier, AFieldThatIsOnlyReadMustKeepEveryBit) {
  const auto nudge = [](Item& item) { item.edge = std::nextafter(item.edge, 9.0F); };
  EXPECT_EQ(verdict(7, nudge).find("Item.edge of record 7"), 0U);
}

TEST(Verifier, ACounterInsideAClassMustBeExact) {
  EXPECT_EQ(verdict(3, [](Item& i) { i.tally.miscount(); }).find("Item.tally of record 3"), 0U);
}

TEST(Verifier, PerturbedInputsDoNotLoosenAWorkloadsOwnTolerance) {
  EXPECT_EQ(verdict<StrictSort>(3, next_x).find("Item.x of record 3"), 0U);
}

}  // namespace verifier_test
