#pragma once

#include "bench/traffic/counts.hpp"
#include "bench/traffic/placement.hpp"
#include "bench/traffic/sample.hpp"

namespace layoutbench::detail {

/// Planes of one collection that share no line with the others, and so are replayed alone.
class Part {
 public:
  /// The placement must outlive them.
  static std::vector<Part> split(Index collection, const Placement& placement);

  /// Equal for parts that give equal counts.
  [[nodiscard]] std::vector<Index> key() const;
  [[nodiscard]] PartCounts replay(const Sample& sample, const Machine& machine) const;

 private:
  Part(Index collection, const Placement& placement, Index first_plane);

  [[nodiscard]] bool holds(Index column) const {
    const Index plane = mapping_->slots[column].plane;
    return plane >= first_plane_ && plane < end_plane_;
  }
  [[nodiscard]] Placement::Joining joining(Index plane) const;
  /// The address of a record's element in a plane, counted from the line in which the part starts.
  [[nodiscard]] Index element_address(const Plane& plane, Index record) const;
  /// Leaves the accesses that the compiler makes of these. Their offsets count within the element.
  void join(std::vector<Moved>& moved) const;

  Index collection_;
  const Placement* placement_;
  const Mapping* mapping_;
  Index first_plane_;
  Index end_plane_;
  Index origin_bytes_;
  Index pitch_bytes_;
};

}  // namespace layoutbench::detail
