#pragma once

#include "bench/check/record_runner.hpp"
#include "bench/check/tolerance.hpp"

namespace layoutbench::detail {

/// What the body makes of a few records when their inputs are off in the last bits. Two
/// compilations of a body may fuse different multiply-adds, and near a threshold that flips an
/// integer or a branch. A value that such inputs also give is as right as the reference's.
class PerturbedInputs {
 public:
  /// `before` holds the inputs of the records with these indices.
  PerturbedInputs(RecordRunner& runner, const Batch& before, std::span<const Index> indices);

  /// Whether rounding explains `got` in the record at this position of the batch.
  [[nodiscard]] bool explain(const Rule& rule, Index position, const std::byte* got,
                             const std::byte* expected) const;

 private:
  std::vector<Batch> outcomes_;
};

}  // namespace layoutbench::detail
