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

TEST(Record, TakesAnonymousUnionsByTheirLargestMembers) {
  EXPECT_EQ(detail::column_count<Variant>, 8U);
}

}  // namespace
