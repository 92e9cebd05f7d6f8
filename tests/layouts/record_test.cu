// Records as people write them, which LAYOUTBENCH_RECORD must take.

#include "tests/support/spaces.hpp"

namespace written {

template <class Real, int Axes>
struct Grain {
  Real at[Axes];
  int tag;
};
LAYOUTBENCH_RECORD(Grain<double, 2>, at, tag);

template <int Rows, class Entry, int Columns, bool Flag>
struct Patch {
  Entry entries[Rows][Columns];
};
LAYOUTBENCH_RECORD(Patch<2, std::int16_t, 3, true>, entries);

template <class A, class B>
struct Both {
  A first;
  B second;
};
LAYOUTBENCH_RECORD((Both<Grain<double, 2>, std::int64_t>), first, second);

class Account {
 public:
  Account() = default;
  Account(int owner, double balance) : balance_(balance), owner_(owner) {}
  bool operator==(const Account&) const = default;

 private:
  LAYOUTBENCH_FRIEND(Account);
  double balance_ = 0;
  int owner_ = 0;
};
LAYOUTBENCH_RECORD(Account, balance_, owner_);

/// Padding follows both unions, and each is listed by its largest member.
struct Variant {
  union {
    std::int32_t whole;
    std::uint8_t bytes[6];
  };
  union {
    std::int16_t narrow;
    float real;
  };
  double weight;
};
LAYOUTBENCH_RECORD(Variant, bytes, real, weight);

/// Names that the macro and the views have used themselves.
struct Awkward {
  int Owner, Self, Wanted, Type, Spot, T, get, listed,
      std;  // NOLINT(readability-identifier-naming)
};
LAYOUTBENCH_RECORD(Awkward, Owner, Self, Wanted, Type, Spot, T, get, listed, std);

/// The member that is not listed lies where padding might.
struct Gapped {
  Gapped() {}  // NOLINT(modernize-use-equals-default)
  const void* owner = nullptr;
  bool listed = false;
  bool forgotten = true;
  float weight = 0;
};
LAYOUTBENCH_RECORD(Gapped, owner, listed, weight);

/// Its base keeps its padding to itself.
struct Extended : Variant {
  Extended() : Variant{} {}
  char flag = 0;
};
LAYOUTBENCH_RECORD(Extended, bytes, real, weight, flag);

struct alignas(64) Lanes {
  double values[8];
};

struct Track {
  char tag;
  Lanes state;
  float weight;
};
LAYOUTBENCH_RECORD(Track, tag, state, weight);

}  // namespace written

namespace {

using namespace layoutbench;
using namespace written;

TEST(Record, TakesATemplateWithCommasInItsName) {
  EXPECT_STREQ((detail::description<Grain<double, 2>>.name), "Grain<double, 2>");
  EXPECT_EQ((detail::column_count<Grain<double, 2>>), 3U);
  EXPECT_EQ((detail::column_count<Patch<2, std::int16_t, 3, true>>), 6U);
  EXPECT_EQ((detail::column_count<Both<Grain<double, 2>, std::int64_t>>), 4U);
}

TEST(Record, TakesPrivateMembersOfAFriend) {
  const std::vector<Account> accounts{{1, 2.5}, {7, -3}};
  Buffer<Account, Soa, Host> buffer(2);
  copy(accounts, buffer);
  std::vector<Account> back(2);
  copy(buffer, back);
  EXPECT_EQ(back, accounts);
}

TEST(Record, TakesAnyNameForAMember) {
  Buffer<Awkward, Soa, Host> buffer(2);
  const auto view = buffer.view();
  view[1] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  EXPECT_EQ(view[1].Owner + view[1].Self + view[1].Type + view[1].Spot + view[1].T, 18);
  auto& [a, b, c, d, e, f, got, h, last] = view[1];
  EXPECT_EQ(got * last, 63);
}

TEST(Record, LosesNoMemberOfAClassWithAConstructor) {
  EXPECT_EQ((Buffer<Extended, Soa, Host>(3).size()), 3U);
#if __has_builtin(__builtin_clear_padding)
  EXPECT_EQ(error_of([] { Buffer<Gapped, Soa, Host>{3}; }),
            "record Gapped: the member at byte 9 is missing from LAYOUTBENCH_RECORD; list every "
            "member");
#endif
}

template <class... Each>
void expect_aligned_states() {
  const auto expect = []<class Layout>(detail::Tag<Layout>) {
    Buffer<Track, Layout, Host> buffer(Shape::grid(33, 5));
    for (auto& track : buffer.view()) {
      ASSERT_EQ(reinterpret_cast<std::uintptr_t>(&track.state) % 64, 0U) << typeid(Layout).name();
    }
  };
  (expect(detail::Tag<Each>{}), ...);
}

TEST(Record, KeepsAnAlignmentWiderThanAnyLoad) {
  using Some = Fields<&Track::tag, &Track::state>;
  expect_aligned_states<Aos, AosAligned, Soa, Aosoa<2>, Aosoa32, Pitched, Blocks, PerMember,
                        Groups<Some>, Groups<Padded<Some>>, Split::By<Some>>();
}

TEST(Record, TakesAnonymousUnionsByTheirLargestMembers) {
  EXPECT_EQ(detail::column_count<written::Variant>, 8U);
}

}  // namespace
