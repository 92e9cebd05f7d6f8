// One program with an axis of habits: some harmless, some that only layouts other than aos have,
// and some that are wrong on plain arrays too.

#include <layoutbench/benchmark.hpp>

#include "tests/support/hang.hpp"

namespace faulty_steps {

using layoutbench::atomic_add;
using layoutbench::Index;

struct Item {
  float x, y;
  int id;
};
LAYOUTBENCH_RECORD(Item, x, y, id);

// clang-format off
enum class Habit {
  backwards, rounds_entries, rounds_each_run,
  loses_update, drops_entry, doubles_entry, overruns, idles, barely_moves, crashes,
  small_step, beside_1e30, wrong_beside_varying,
  varies, varies_in_queue, shuffles, races, always_overruns, always_idles, fails_to_launch,
  strays, starts_early, keeps_addresses, huge, overflows, hangs
};
const std::vector<std::string> habits = {
  "backwards", "rounds_entries", "rounds_each_run",
  "loses_update", "drops_entry", "doubles_entry", "overruns", "idles", "barely_moves", "crashes",
  "small_step", "beside_1e30", "wrong_beside_varying",
  "varies", "varies_in_queue", "shuffles", "races", "always_overruns", "always_idles",
  "fails_to_launch", "strays", "starts_early", "keeps_addresses", "huge", "overflows", "hangs"
};
// clang-format on

struct Visit {
  Habit habit;
  /// Whether the layout is another than the reference's.
  bool other;
  int run;

  [[nodiscard]] LAYOUTBENCH_HD bool here(Habit asked) const { return other && habit == asked; }

  LAYOUTBENCH_HD void operator()(Index k, auto items, auto queue, auto length, auto sums) const {
    const Index i = here(Habit::backwards) ? items.size() - 1 - k : k;
    if (habit == Habit::keeps_addresses) {
      sums[0] = 1;
      return;
    }
    if (habit == Habit::barely_moves) {
      items[i].y *= other ? 1 : 1.000001F;
      return;
    }
    if (habit == Habit::shuffles) {
      items[i].id = static_cast<int>((i + run) % items.size());
      items[i].x = items[i].y = 0;
      return;
    }
    if (habit == Habit::small_step || habit == Habit::beside_1e30) {
      // The next member in a struct, and the next record's in an array for each.
      const float y = (&items[i - i % 2].x)[1];
      queue[i].x = habit == Habit::small_step ? 500 + y * 1e-4F : i % 4 == 0 ? y : 1e30F;
      return;
    }
    const bool varies = habit == Habit::varies || habit == Habit::wrong_beside_varying;
    items[i].y += varies && i == 9 ? static_cast<float>(run) : 1;
    items[i].y += here(Habit::wrong_beside_varying) && i == 5 ? 1 : 0;
    add_to_sum(i, items[i].x, &sums[i % 16]);
    enqueue(i, items[i], queue, length);
    if (i == 0 && (here(Habit::overruns) || habit == Habit::always_overruns)) {
      sums.data()[sums.size()] = 1;
    }
    if (i == 0 && here(Habit::hangs)) {
      hang();
    }
    if (here(Habit::crashes)) {
      sums.data()[Index{1} << 44U] = 1;
    }
  }

  LAYOUTBENCH_HD void add_to_sum(Index i, float x, float* sum) const {
    if (habit == Habit::races) {
      *sum += x;
    } else if (!here(Habit::loses_update) || i != 5) {
      const float drift = habit == Habit::rounds_each_run ? 3e-5F : 0;
      atomic_add(sum, x * (1 + drift * static_cast<float>(run % 3)));
    }
  }

  LAYOUTBENCH_HD void enqueue(Index i, Item item, auto queue, auto length) const {
    if (i % 2 != 0) {
      return;
    }
    // The length stays right, so that only the entries can tell.
    const unsigned slot = atomic_add(&length[0], 1);
    item.x *= here(Habit::rounds_entries) ? 1.000001F : 1;
    item.x += habit == Habit::varies_in_queue && i == 4 ? static_cast<float>(run) : 0;
    item = here(Habit::doubles_entry) && i == 4 ? Item{1, 3, 0} : item;
    if (!here(Habit::drops_entry) || i != 4) {
      queue[slot] = item;
    }
  }
};

#ifdef __CUDACC__
__global__ void spin(unsigned long long nanoseconds) {
  const auto now = [] {
    unsigned long long time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
  };
  for (const unsigned long long start = now(); now() - start < nanoseconds;) {
  }
}
#endif

__attribute__((noinline)) void fill_stack() {
  volatile char large[Index{1} << 30U];
  for (Index i = sizeof(large); i > 0; i -= 1024) {
    large[i - 1] = 0;
  }
}

struct Faulty {
  using Collections = layoutbench::Collections<Item, layoutbench::Unordered<Item>, unsigned, float>;

  Habit habit{};
  mutable float* first_sums = nullptr;

  static std::vector<layoutbench::Axis> axes() { return {{"habit", habits}}; }

  void fill(layoutbench::Setup& setup, std::vector<Item>& items, std::vector<Item>& queue,
            std::vector<unsigned>& length, std::vector<float>& sums) {
    habit = static_cast<Habit>(std::ranges::find(habits, setup.choice("habit")) - habits.begin());
    auto random = setup.random();
    items.resize(setup.count());
    for (Item& item : items) {
      item = {static_cast<float>(random.uniform(1, 2)), 2, static_cast<int>(random.below(3))};
    }
    items[0] = {1, 2, 0};
    queue.resize(setup.count(), {habit == Habit::small_step ? 500.0F : 0, 0, 0});
    length.resize(1);
    sums.resize(16);
    if (habit == Habit::huge) {
      throw std::bad_alloc();
    }
  }

  template <class Items>
  void step(Items items, auto queue, auto length, auto sums, const auto& on) const {
    static int runs = 0;
    const bool other = !std::is_same_v<Items, layoutbench::View<Item, layoutbench::Aos>>;
    if (habit == Habit::always_idles || (habit == Habit::idles && other)) {
      return;
    }
    if (habit == Habit::overflows && other) {
      fill_stack();
    }
    if (habit == Habit::keeps_addresses) {
      // As a graph does that is captured in the first call.
      first_sums = first_sums == nullptr ? sums.data() : first_sums;
      sums = {first_sums, sums.size()};
    }
    on.for_each(items.size(), Visit{habit, other, ++runs}, items, queue, length, sums);
#ifdef __CUDACC__
    if (habit == Habit::fails_to_launch) {
      spin<<<1, 4096, 0, on.stream>>>(0);
    } else if (habit == Habit::strays || habit == Habit::starts_early) {
      spin<<<1, 1, 0, cudaStreamPerThread>>>(300000);
    }
    if (habit == Habit::starts_early) {
      const layoutbench::detail::OwnedEvent done = layoutbench::detail::make_event();
      cudaEventRecord(done.get(), cudaStreamPerThread);
      cudaStreamWaitEvent(on.stream, done.get());
    }
#endif
  }

  /// A twin that does nothing.
  static std::vector<layoutbench::StepTwin<Faulty>> twins() {
    return {
        {"aos", [](const Faulty&, std::span<const layoutbench::TwinData>, layoutbench::Stream) {}}};
  }
};

LAYOUTBENCH_PROGRAM(Faulty, "faulty");

}  // namespace faulty_steps
