#pragma once

#include <variant>

#include "bench/backend/backend.hpp"

namespace layoutbench::detail {

/// What a row says beside its times.
struct Facts {
  using Value = std::variant<Index, double, bool, std::string>;

  double useful_bytes = 0;
  /// Interactions in one run of an all-pairs kernel.
  double items = 0;
  /// Whether the useful bytes have to come through the DRAM pins.
  bool from_dram = false;
  double resolution_seconds = 0;
  std::vector<std::pair<std::string, Value>> fields;
  std::vector<std::string> flags;
};

/// A cell being measured. Any step may throw: `TooLarge` skips the cell, another `Error` fails it.
class Trial {
 public:
  Trial() = default;
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  virtual ~Trial() = default;

  /// Called for all cells of a group before any of them has its turn in that round, from 0.
  virtual void start_round(Index /*round*/) {}
  /// Puts fresh inputs in place. With `for_check`, it also spoils whatever the work has to write.
  virtual void upload(bool for_check) = 0;
  /// Does the work once, ungated, and compares the outcome with what it should be.
  virtual void check() = 0;
  /// The seconds of one run of the work.
  [[nodiscard]] virtual double sample() = 0;
  [[nodiscard]] virtual Facts facts() = 0;
  /// Where data sets take turns in memory, the one that this cell needs.
  [[nodiscard]] virtual std::string turn() const { return {}; }
};

/// Which presets hold a cell. Every cell can be reached by a filter.
enum class Reach { filter, full, quick };

constexpr Reach reach_if(bool wanted, Reach reach, Reach otherwise = Reach::filter) {
  return wanted ? reach : otherwise;
}

using MakeTrial = std::function<std::unique_ptr<Trial>(Backend&)>;

struct Cell {
  std::string name;
  Reach reach = Reach::filter;
  MakeTrial make;
  /// Why it cannot run, if that is known from the start.
  std::string obstacle{};
  /// The same cell on allocations of its own, if it can serve as the group's control.
  MakeTrial make_control{};
};

/// A cell's name as Google Benchmark reports it.
inline std::string full_name(const std::string& name) { return name + "/manual_time"; }

/// Cells that will be compared, and are therefore measured in the same rounds.
struct Group {
  std::string name;
  /// Groups of one workload stay on one shard. Empty for those that every shard has.
  std::string workload;
  /// A guess at the seconds of one sample, for the progress line.
  double effort = 0;
  bool crosses_bus = false;
  /// Whether it gets more rounds while its times are too unsteady for a sharp ranking.
  bool sharpened = false;
  std::vector<Cell> cells{};
  /// For a group of kernels, the entry of the result's `workloads`, as JSON.
  std::function<std::string()> describe{};
};

/// What the cells of a group share. It is made for the first that asks, and goes with the last.
template <class State>
class Shared {
 public:
  explicit Shared(std::function<std::shared_ptr<State>(Backend&)> make)
      : slot_(std::make_shared<Slot>(Slot{std::move(make)})) {}

  /// If making it failed, every cell gets that error without another try.
  [[nodiscard]] std::shared_ptr<State> get(Backend& backend) const {
    if (slot_->failure) {
      std::rethrow_exception(slot_->failure);
    }
    std::shared_ptr<State> state = slot_->state.lock();
    if (!state) {
      try {
        slot_->state = state = slot_->make(backend);
      } catch (...) {
        slot_->failure = std::current_exception();
        throw;
      }
    }
    return state;
  }

 private:
  struct Slot {
    std::function<std::shared_ptr<State>(Backend&)> make;
    std::weak_ptr<State> state{};
    std::exception_ptr failure{};
  };

  std::shared_ptr<Slot> slot_;
};

}  // namespace layoutbench::detail
