#pragma once

#include <map>
#include <set>

#include "bench/data/inputs.hpp"
#include "bench/data/slab.hpp"

namespace layoutbench::detail {

/// Names the records in a layout, or with no layout the results. A control has instance 1.
struct DataSet {
  const LayoutInfo* layout;
  int instance = 0;

  auto operator<=>(const DataSet&) const = default;
};

/// Where the data of a group lies. Every layout has its own allocation while they all fit;
/// otherwise they take turns, and each is filled again when its turn comes.
class DataSets {
 public:
  DataSets(Backend& backend, const Memory& memory, const Problem& problem, const Inputs& inputs);

  [[nodiscard]] bool take_turns() const { return take_turns_; }

  /// The data set on the device, with whatever it holds. It lasts until another is asked for,
  /// unless that call keeps it.
  [[nodiscard]] const Mapping& locate(DataSet wanted, std::optional<DataSet> keep = {});
  /// The layout in host memory of this kind. All layouts lie over the same bytes.
  [[nodiscard]] Mapping on_host(const LayoutInfo& layout, const Memory& kind);
  /// Where a body's return values go; null if it has none.
  [[nodiscard]] const Mapping* results(int instance);

  /// Locates a data set for the caller to change. It holds what the body reads of the inputs.
  [[nodiscard]] const Mapping& borrow(DataSet wanted, std::optional<DataSet> keep = {});
  /// Says that a data set holds that again, which spares the next `borrow` a copy.
  void give_back(DataSet restored) { fresh_.insert(restored); }
  /// Says that it may not.
  void forget(DataSet changed) { fresh_.erase(changed); }

  /// Poisons every byte. A data set must be forgotten too.
  void spoil(End data);

  /// Moves all data sets to random addresses. Some are faster than others, by several percent for a
  /// short kernel; if each layout kept its own, that would pass for a difference between layouts.
  /// It does nothing unless the inputs are kept and all data sets fit.
  void rearrange();

 private:
  Backend& backend_;
  const Memory& memory_;
  const Problem& problem_;
  const Inputs& inputs_;
  std::optional<Slab> slab_;
  std::map<DataSet, Storage> on_device_;
  std::set<DataSet> fresh_;
  std::map<const Memory*, Bytes> on_host_;
  Random random_;
  bool take_turns_ = false;
};

}  // namespace layoutbench::detail
