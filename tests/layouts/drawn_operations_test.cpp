// Drawn sequences of operations and standard algorithms give the same on a vector and in each
// layout.

#include <gtest/gtest.h>

#include <algorithm>
#include <layoutbench/layouts.hpp>
#include <numeric>
#include <random>

namespace drawn_operations {

using namespace layoutbench;

struct Extent {
  std::int16_t low, high;

  bool operator==(const Extent&) const = default;
};
LAYOUTBENCH_RECORD(Extent, low, high);

struct Entry {
  int key;
  double weight;
  std::uint8_t marks[3];
  Extent span;

  void age() { weight = weight / 2 + key; }
  bool operator==(const Entry&) const = default;
  bool operator<(const Entry& other) const { return key < other.key; }
};
LAYOUTBENCH_RECORD(Entry, key, weight, marks, span);

/// Three places in rising order, all below the length.
struct Draw {
  int operation;
  int i, j, k;
};

constexpr int record_operations = 8;
constexpr int operations = record_operations + 12;

double change_records(auto p, const Draw& draw) {
  const auto [operation, i, j, k] = draw;
  const Entry old = p[i];
  switch (operation) {
    case 0:
      p[i] = p[k];
      p[k] = old;
      break;
    case 1:
      std::swap(p[i], p[j]);
      std::swap(p[j].marks, p[k].marks);
      break;
    case 2:
      std::ranges::swap(p[i].span, p[k].span);
      break;
    case 3:
      (&p[j])[k - j].marks[i % 3] += static_cast<std::uint8_t>((p + i)->span.low);
      break;
    case 4:
      p[j] = {k, 0.5 * i, {1, 2, 3}, p[k].span};
      break;
    case 5: {
      auto [entry] = hold(p[j]);
      entry.age();
      break;
    }
    case 6: {
      auto& [key, weight, marks, span] = p[k];
      key = (key + span.high + marks[1]) % 50;
      weight += old.weight;
      break;
    }
    default:
      return (p[i] == p[j] ? 1 : 0) + (p[j] < old ? 2 : 0) + (&p[i] < &p[k] ? 4 : 0);
  }
  return old.weight;
}

double run_algorithm(auto p, const Draw& draw) {
  const auto first = p + draw.i;
  const auto middle = p + draw.j;
  const auto last = p + draw.k;
  const auto is_odd = [](const auto& entry) { return entry.key % 2 != 0; };
  switch (draw.operation - record_operations) {
    case 0:
      std::sort(first, last);
      return 0;
    case 1:
      std::ranges::stable_sort(first, last, {}, [](const Entry& entry) { return entry.weight; });
      return 0;
    case 2:
      return static_cast<double>(std::rotate(first, middle, last) - p);
    case 3:
      std::ranges::reverse(first, last);
      return 0;
    case 4:
      return static_cast<double>(std::partition(first, last, is_odd) - first);
    case 5:
      return static_cast<double>(std::remove_if(first, last, is_odd) - first);
    case 6:
      std::shuffle(first, last, std::minstd_rand(draw.j));
      return 0;
    case 7:
      std::nth_element(first, middle, last);
      return middle->weight;
    case 8:
      return std::max_element(first, last + 1)->span.high;
    case 9:
      std::copy_backward(first, middle, last + 1);
      return 0;
    case 10:
      std::for_each(first, last, [](auto& entry) { entry.weight += 1; });
      return 0;
    default:
      return std::accumulate(first, last, Entry(p[0]),
                             [](Entry sum, const Entry& entry) {
                               sum.weight += entry.weight;
                               return sum;
                             })
          .weight;
  }
}

double apply(auto p, const Draw& draw) {
  return draw.operation < record_operations ? change_records(p, draw) : run_algorithm(p, draw);
}

[[maybe_unused]] inline double passes_the_check_of_copies(View<Entry, detail::CopyCheck> p) {
  return apply(p, {});
}

template <class Layout>
using DrawnOperations = testing::Test;
using DrawnLayouts = testing::Types<Aos, AosAligned, Soa, Aosoa32, Aosoa128, Pitched, Blocks,
                                    PerMember, Split::By<Fields<&Entry::key, &Entry::marks>>>;
TYPED_TEST_SUITE(DrawnOperations, DrawnLayouts);

TYPED_TEST(DrawnOperations, GiveWhatTheyGiveOnAVector) {
  for (unsigned seed = 1; seed <= 12; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](Index bound) { return static_cast<int>(random() % bound); };
    const Shape shape = Shape::grid(1 + below(20), 1 + below(15));
    std::vector<Entry> expected(shape.count());
    for (Entry& entry : expected) {
      const auto small = static_cast<std::uint8_t>(below(99));
      entry = {below(50), below(1000) / 8.0, {small, 7, 9}, {small, static_cast<short>(below(99))}};
    }
    Buffer<Entry, TypeParam, Host> buffer(shape);
    copy(expected, buffer);
    std::vector<Entry> found(expected.size());
    for (int step = 0; step < 80; ++step) {
      int places[] = {below(shape.count()), below(shape.count()), below(shape.count())};
      std::ranges::sort(places);
      const Draw draw{below(operations), places[0], places[1], places[2]};
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", operation " << draw.operation);
      ASSERT_EQ(apply(buffer.view(), draw), apply(expected.data(), draw));
      copy(buffer, found);
      ASSERT_TRUE(found == expected);
    }
  }
}

}  // namespace drawn_operations
