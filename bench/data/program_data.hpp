#pragma once

#include <layoutbench/bench/model/program_info.hpp>

#include "bench/data/side_arrays.hpp"
#include "bench/describe/registry.hpp"

namespace layoutbench::detail {

/// All collections of a program in one assignment of layouts, on the backend.
class Placed {
 public:
  Placed() = default;
  Placed(std::vector<Mapping> wanted, const ProgramInfo& program, const Memory& memory);

  [[nodiscard]] std::span<const Mapping> mappings() const { return mappings_; }
  [[nodiscard]] const Mapping& operator[](Index collection) const { return mappings_[collection]; }

 private:
  std::vector<Storage> storages_;
  std::vector<Mapping> mappings_;
};

/// A program at one size, after its `fill`. The inputs lie on the backend as plain arrays, and the
/// host keeps no copy.
class ProgramData {
 public:
  /// Throws `TooLarge`, with the bytes needed, for inputs that do not fit.
  ProgramData(Backend& backend, const Variant& variant, Index count, Index seed);

  [[nodiscard]] const ProgramInfo& info() const { return info_; }
  [[nodiscard]] const Mapping& input(Index collection) const {
    return inputs_[collection].mapping();
  }
  [[nodiscard]] std::vector<Index> lengths() const;

  /// Not yet allocated.
  [[nodiscard]] std::vector<Mapping> map(const Assignment& layouts) const;
  /// Allocates the collections, and queues their inputs.
  [[nodiscard]] Placed place(const Assignment& layouts, const Memory& memory) const;
  /// Queues the inputs of one collection again.
  void restore(const Placed& data, Index collection) const;

  /// Queues one step, with all that it starts in other streams.
  void step(const StepCode& code, const Placed& data, LaunchWatcher* watcher = nullptr) const {
    backend_.enclose([&] {
      code.run({object_.get(), data.mappings(), backend_.stream(), watcher});
    });
  }

 private:
  Backend& backend_;
  const ProgramInfo& info_;
  std::shared_ptr<void> object_;
  SideArrays side_arrays_;
  std::vector<Storage> inputs_;
};

Index total_bytes(std::span<const Mapping> collections);

}  // namespace layoutbench::detail
