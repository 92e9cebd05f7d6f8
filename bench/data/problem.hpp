#pragma once

#include <deque>

#include "bench/data/inputs.hpp"
#include "bench/data/side_arrays.hpp"
#include "bench/describe/registry.hpp"

namespace layoutbench::detail {

/// A scenario at one size: its parameters, and the inputs of each collection.
class Problem {
 public:
  /// Throws `TooLarge`, with the bytes needed, before it makes anything that cannot fit.
  Problem(Backend& backend, Scenario scenario, Index count, Index seed);
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;
  ~Problem() = default;

  [[nodiscard]] Backend& backend() const { return backend_; }
  [[nodiscard]] const Subject& subject() const { return *scenario_.subject; }
  [[nodiscard]] std::span<const Collection> collections() const { return subject().collections; }
  [[nodiscard]] const Inputs& inputs(Index collection) const { return inputs_[collection]; }
  [[nodiscard]] Index seed() const { return seed_; }
  /// The parameter object. It lies on the host, with the backend's addresses in its side arrays.
  [[nodiscard]] const std::byte* parameters() const {
    return static_cast<const std::byte*>(parameters_.get());
  }
  [[nodiscard]] Index side_array_bytes() const { return side_arrays_.bytes; }

  /// Where a collection will lie, before it is allocated. A plain array has no `layout`.
  [[nodiscard]] Mapping map(Index collection, const LayoutInfo* layout) const;
  [[nodiscard]] std::vector<Mapping> map(const Assignment& layouts) const;

  /// The size that was asked for. Generated collections have this shape, and `fill` is told of it.
  [[nodiscard]] Shape shape() const { return shape_; }
  [[nodiscard]] Index count() const { return shape_.count(); }
  [[nodiscard]] Place place(Index index) const;
  /// The records that a launch visits: how many in each row of the shape, and in all.
  [[nodiscard]] Index visited_width() const;
  [[nodiscard]] Index visited() const { return visited_width() * shape_.height(); }
  [[nodiscard]] bool visits(Index index) const { return index % shape_.width() < visited_width(); }
  /// Work on all generated records takes this many at a time, however many there are.
  [[nodiscard]] Index chunk_records() const;

 private:
  /// The summed bytes of one element of each collection that is not filled.
  [[nodiscard]] Index unfilled_element_bytes() const;
  [[nodiscard]] std::vector<FilledArray> fill();
  void add_generated(const RecordType& type);
  void generate(const RecordType& type, Index first, Index count, std::byte* records) const;

  Backend& backend_;
  Scenario scenario_;
  Shape shape_;
  Index seed_;
  Setup setup_;
  std::shared_ptr<void> parameters_;
  SideArrays side_arrays_;
  std::deque<Inputs> inputs_;
};

Index total_bytes(std::span<const Mapping> collections);

}  // namespace layoutbench::detail
