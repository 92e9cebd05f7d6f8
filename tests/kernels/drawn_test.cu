// Properties of every layout, on records, layouts and declarations that are drawn from seeds.

#include <layoutbench/for_each.hpp>
#include <random>

#include "tests/support/drawn.hpp"
#include "tests/support/placement.hpp"
#include "tests/support/spaces.hpp"

#define DESCRIBE(seed) LAYOUTBENCH_RECORD(drawn::Record<seed>, a, b, c, d, e)
DESCRIBE(0);
DESCRIBE(1);
DESCRIBE(2);
DESCRIBE(3);
DESCRIBE(4);
DESCRIBE(5);

namespace {

using namespace layoutbench;
using namespace layoutbench::detail;

template <auto... Members, class R>
LAYOUTBENCH_HD void add_to_bytes(Fields<Members...> /*list*/, [[maybe_unused]] R& record,
                                 [[maybe_unused]] unsigned amount) {
  [[maybe_unused]] const auto add = [&](auto& member) {
    auto* const bytes = reinterpret_cast<std::uint8_t*>(&member);
    for (Index k = 0; k < sizeof(member); ++k) {
      bytes[k] += amount;
    }
  };
  (add(record.*Members), ...);
}

template <auto... Members, class R>
LAYOUTBENCH_HD unsigned first_bytes(Fields<Members...> /*list*/, [[maybe_unused]] const R& record) {
  return (0U + ... + *reinterpret_cast<const std::uint8_t*>(&(record.*Members)));
}

/// Adds what it reads to what it updates. One record in five stays as it is.
template <Index Seed>
struct Stir {
  using Record = drawn::Record<Seed>;
  using Reads = drawn::Some<Record, Seed + 200, 3, 0>;
  using Updates =
      Join<drawn::Some<Record, Seed + 200, 3, 1>, drawn::Some<Record, Seed + 200, 3, 2>>;

  LAYOUTBENCH_HD void operator()(Record& record, const Place& at) const {
    add_to_bytes(Updates{}, record, at.index % 5 == 0 ? 0 : first_bytes(Reads{}, record) | 1U);
  }
};

template <class R>
void expect_same_columns(const std::vector<R>& found, const std::vector<R>& expected) {
  for (Index i = 0; i < found.size(); ++i) {
    for (const Column& column : columns<R>) {
      ASSERT_EQ(std::memcmp(reinterpret_cast<const char*>(&found[i]) + column.offset_bytes,
                            reinterpret_cast<const char*>(&expected[i]) + column.offset_bytes,
                            column.bytes),
                0)
          << "record " << i << ", byte " << column.offset_bytes;
    }
  }
}

/// The same function gives a kernel its addresses.
template <class View, Index... C>
void expect_same_addresses(const Mapping& mapping, ColumnList<C...> /*columns*/) {
  const View view = View::of(mapping);
  for (Index i = 0; i < mapping.count; ++i) {
    const Position at = Divider::by(mapping.row_records).split(i);
    ASSERT_TRUE(((view.template address<C, 0>(at, 0) == mapping.address(C, i)) && ...)) << i;
  }
}

template <Index Seed, class Layout, class Space>
void expect_properties() {
  using R = drawn::Record<Seed>;
  std::mt19937 random(Seed);
  for (const Shape shape : {Shape(1), Shape(1 + random() % 70), Shape(1025 + random() % 300),
                            Shape::grid(1 + random() % 50, 3)}) {
    SCOPED_TRACE(testing::Message() << "seed " << Seed << ", " << shape.count() << " records, "
                                    << typeid(Layout).name());
    std::vector<R> records(shape.count());
    std::generate_n(reinterpret_cast<std::uint8_t*>(records.data()), records.size() * sizeof(R),
                    std::ref(random));
    Buffer<R, Layout, Space> buffer(shape);
    expect_apart_and_aligned(BufferAccess::mapping(buffer));
    if constexpr (!Space::on_device) {
      expect_same_addresses<typename Layout::template View<R>>(
          BufferAccess::mapping(buffer), std::make_integer_sequence<Index, column_count<R>>{});
    }
    // In through another layout, so that both ways of copying are used.
    Buffer<R, drawn::Tiles<Seed + 50>, Space> other(shape);
    copy(records, other);
    copy(other, buffer);
    for_each<Stir<Seed>>(buffer);
    for (Index i = 0; i < records.size(); ++i) {
      Place at{};
      at.index = i;
      Stir<Seed>{}(records[i], at);
    }
    std::vector<R> found(shape.count());
    copy(buffer, found);
    expect_same_columns(found, records);
  }
}

template <class Space, Index... Seeds>
void expect_for_seeds() {
  (expect_properties<Seeds, drawn::Groups<drawn::Record<Seeds>, Seeds>, Space>(), ...);
  (expect_properties<Seeds, drawn::Cut<Seeds>, Space>(), ...);
  (expect_properties<Seeds, std::conditional_t<Seeds % 3 == 0, PerMember, drawn::Tiles<Seeds>>,
                     Space>(),
   ...);
}

template <class Space>
using DrawnLayout = OnSpace<Space>;
TYPED_TEST_SUITE(DrawnLayout, Spaces);

TYPED_TEST(DrawnLayout, PlacesCopiesAndVisitsEveryField) {
  expect_for_seeds<TypeParam, 0, 1, 2, 3, 4, 5>();
}

}  // namespace
