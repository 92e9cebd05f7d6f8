#pragma once

#include "bench/data/problem.hpp"

namespace layoutbench::detail {

/// Some records with their results: a plain array for each of a problem's outputs.
class Batch {
 public:
  Batch(std::span<const Collection> outputs, Index count, const Memory& memory = HostMemory{});
  Batch(Batch&&) = default;
  Batch& operator=(Batch&&) = default;
  ~Batch() = default;

  /// On the host: the inputs from `first` on, and results of poison.
  static Batch of_inputs(const Problem& problem, Index first, Index count);
  /// On the host: the same again, or only the elements at these positions.
  [[nodiscard]] Batch clone() const;
  [[nodiscard]] Batch pick(std::span<const Index> positions) const;

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] std::span<const Collection> outputs() const { return outputs_; }
  [[nodiscard]] std::byte* element(Index output, Index position) const {
    return arrays_[output].data() + position * outputs_[output].record.bytes;
  }
  [[nodiscard]] Mapping mapping(Index output, Index count) const {
    return plain_mapping(outputs_[output].record, count, element(output, 0));
  }

 private:
  std::span<const Collection> outputs_;
  Index count_;
  std::vector<Bytes> arrays_;
};

}  // namespace layoutbench::detail
