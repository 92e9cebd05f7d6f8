#pragma once

#include "bench/data/side_arrays.hpp"
#include "bench/describe/registry.hpp"
#include "bench/model/collection.hpp"

namespace layoutbench::detail {

/// Guard bytes, padding and results that nothing has written hold this.
inline constexpr std::byte poison{0xa5};

/// A workload at one size: its collections and its parameters.
class Problem {
 public:
  /// Throws `TooLarge` before it makes anything that cannot fit.
  Problem(Backend& backend, Variant variant, Index count, Index seed);

  [[nodiscard]] const WorkloadInfo& info() const { return *variant_.info; }
  [[nodiscard]] Shape shape() const { return shape_; }
  [[nodiscard]] Index count() const { return shape_.count(); }
  [[nodiscard]] Index seed() const { return seed_; }
  [[nodiscard]] Place place(Index index) const;
  /// The records that the body runs on: how many in each row of the shape, and in all.
  [[nodiscard]] Index visited_width() const;
  [[nodiscard]] Index visited() const { return visited_width() * shape_.height(); }
  [[nodiscard]] bool visits(Index index) const { return index % shape_.width() < visited_width(); }

  /// The records, the results if there are any, and the side arrays.
  [[nodiscard]] std::span<const Collection> collections() const { return collections_; }
  /// Those before the side arrays. They have an element for each record, and a launch writes them.
  [[nodiscard]] std::span<const Collection> outputs() const {
    return collections().first(collections_.size() - side_arrays_.copies.size());
  }
  [[nodiscard]] const Collection& records() const { return collections_[0]; }

  /// On the host, with the backend's addresses in its side arrays.
  [[nodiscard]] const std::byte* params() const { return params_.data(); }

  /// Work on all records takes this many at a time, however many there are.
  [[nodiscard]] Index chunk_records() const;
  /// Writes inputs to a plain array on the host.
  void generate(Index first, Index count, std::byte* records) const;

 private:
  [[nodiscard]] Index output_bytes() const;
  void prepare_params(Backend& backend);

  Variant variant_;
  Shape shape_;
  Index seed_;
  std::vector<Collection> collections_;
  Setup setup_;
  Bytes params_;
  SideArrays side_arrays_;
};

}  // namespace layoutbench::detail
