#include "bench/data/batch.hpp"

namespace layoutbench::detail {

Batch::Batch(std::span<const Collection> outputs, Index count, const Memory& memory)
    : outputs_(outputs), count_(count) {
  for (const Collection& output : outputs) {
    arrays_.emplace_back(count * output.record.bytes, memory);
  }
}

Batch Batch::of_inputs(const Problem& problem, Index first, Index count) {
  Batch batch(problem.outputs(), count);
  problem.generate(first, count, batch.element(0, 0));
  for (const Bytes& results : std::span(batch.arrays_).subspan(1)) {
    std::fill_n(results.data(), results.size(), poison);
  }
  return batch;
}

Batch Batch::clone() const {
  Batch same(outputs_, count_);
  for (Index o = 0; o < arrays_.size(); ++o) {
    std::memcpy(same.element(o, 0), element(o, 0), arrays_[o].size());
  }
  return same;
}

Batch Batch::pick(std::span<const Index> positions) const {
  Batch some(outputs_, positions.size());
  for (Index o = 0; o < arrays_.size(); ++o) {
    for (Index k = 0; k < positions.size(); ++k) {
      std::memcpy(some.element(o, k), element(o, positions[k]), outputs_[o].record.bytes);
    }
  }
  return some;
}

}  // namespace layoutbench::detail
