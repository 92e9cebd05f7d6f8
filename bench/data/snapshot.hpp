#pragma once

#include "bench/data/problem.hpp"

namespace layoutbench::detail {

/// The columns of a mapping as strands, packed one after the other from `packed` on. Of each row of
/// the shape they hold the first `width` records.
std::vector<Strand> strands_of(const Mapping& mapping, const Selection& columns, Shape shape,
                               Index width, std::byte* packed);

/// Keeps the values that a launch updates, so that the next launch can start from them too. A body
/// may do less on data that it has already seen, as one that converges does. Putting the values
/// back touches only bytes that the launch touches, so warm data stays warm.
class Snapshot {
 public:
  Snapshot(Backend& backend, const Problem& problem);

  /// Whether a launch changes nothing that it reads.
  [[nodiscard]] bool empty() const { return packed_.size() == 0; }
  void take(const Mapping& data);
  /// Queues a copy of the values back to where they were taken.
  void restore() const { backend_.move_strands(strands_, Packing::unpack); }

 private:
  Backend& backend_;
  const Problem& problem_;
  Bytes packed_;
  std::vector<Strand> strands_;
};

}  // namespace layoutbench::detail
