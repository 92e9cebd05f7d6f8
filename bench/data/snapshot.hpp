#pragma once

#include "bench/data/problem.hpp"

namespace layoutbench::detail {

/// The columns of a mapping as strands, packed one after the other from `packed` on. Of each row of
/// the shape they hold the first `width` records.
std::vector<Strand> strands_of(const Mapping& mapping, const Selection& columns, Shape shape,
                               Index width, std::byte* packed);

/// Puts back what a launch changes of its inputs, so that the next launch starts from them too. A
/// kernel may do less on data that it has already seen, as one that converges does.
///
/// Where fields are declared, only the updated columns are saved and put back. That touches only
/// bytes that the launch touches, so warm data stays warm. Any other collection is copied whole.
class Snapshot {
 public:
  /// `changes(c)` says whether a launch changes a collection that declares no fields.
  Snapshot(const Problem& problem, std::function<bool(Index)> changes);

  /// Takes data that holds the inputs.
  void take(std::span<const Mapping> collections);
  /// Whether there is nothing to put back in the data last taken.
  [[nodiscard]] bool empty() const { return strands_.empty() && copied_whole_.empty(); }
  /// Queues the copies.
  void restore() const;

 private:
  const Problem& problem_;
  std::function<bool(Index)> changes_;
  /// For each collection, room for its updated columns.
  std::vector<Bytes> packed_;
  std::vector<Strand> strands_;
  std::vector<std::pair<Index, Mapping>> copied_whole_;
};

}  // namespace layoutbench::detail
