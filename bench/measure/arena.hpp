#pragma once

#include <map>

#include "bench/check/guards.hpp"
#include "bench/check/verifier.hpp"
#include "bench/data/slab.hpp"
#include "bench/measure/cell.hpp"
#include "bench/measure/traffic.hpp"

namespace layoutbench::detail {

/// Names a data set: a layout, and which allocation of it. A control has copy 1. The values that
/// a body returns have no layout.
struct DataSet {
  const LayoutInfo* layout;
  int copy = 0;

  auto operator<=>(const DataSet&) const = default;
};

/// The data that the cells of a group share. Every layout has its own allocation while they all
/// fit; otherwise they take turns, and each is filled again when its turn comes.
class Arena {
 public:
  Arena(Backend& backend, const Variant& variant, Index count, Index seed);

  [[nodiscard]] Backend& backend() const { return backend_; }
  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] bool takes_turns() const { return takes_turns_; }

  /// The data set on the device. It lasts until another is asked for, unless that call keeps it.
  /// A new one holds the inputs, unless it is for a check, which puts in what it needs.
  [[nodiscard]] const Mapping& on_device(DataSet wanted, bool for_check,
                                         std::optional<DataSet> keep = {});
  /// The layout in host memory of this kind. All layouts lie over the same bytes.
  [[nodiscard]] Mapping on_host(const LayoutInfo& layout, const Memory& kind);
  /// Where a body's return values go; null if it has none.
  [[nodiscard]] const Mapping* results(int copy);

  /// Moves all data sets to random places, once for each round after the first. Some addresses are
  /// faster than others, by several percent for a short kernel; if each layout kept its own, that
  /// would pass for a difference between layouts. It needs the spare copy of the inputs.
  void rearrange(Index round);

  /// Poisons every byte, and with `fill` then writes the inputs.
  void spoil(End data);
  void fill(End data);
  /// Restores the inputs if that takes no more than a copy on the device.
  void refresh(const Mapping& data);

  /// Throw `Error` unless the data holds the inputs, or what one launch makes of them.
  void require_inputs(End data);
  void require_outputs(const Mapping& data, int copy);

  /// Checks the workload's declared fields, once, and gives the model of its memory traffic.
  [[nodiscard]] const TrafficModel& traffic();

 private:
  void copy_inputs(End data);

  Backend& backend_;
  GuardedMemory guarded_;
  Problem problem_;
  Verifier verifier_;
  /// A plain copy of the inputs on the device, where there is ample room for one.
  Storage inputs_;
  std::optional<Slab> slab_;
  std::map<DataSet, Storage> data_sets_;
  std::map<const Memory*, Bytes> host_bytes_;
  Shared<TrafficModel> traffic_source_;
  std::shared_ptr<TrafficModel> traffic_;
  Random places_;
  Index round_ = 0;
  bool takes_turns_ = false;
};

using SharedArena = Shared<Arena>;

SharedArena share_arena(const Variant& variant, Index count, Index seed);

}  // namespace layoutbench::detail
