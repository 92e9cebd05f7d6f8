#include "bench/data/batch.hpp"

namespace layoutbench::detail {

Batch::Batch(std::span<const Collection> collections, Index count, const Memory& memory)
    : collections_(collections), count_(count) {
  for (const Collection& collection : collections) {
    arrays_.emplace_back(count * collection.element().bytes, memory);
  }
}

Batch Batch::of_inputs(const Problem& problem, std::span<const Collection> collections, Index first,
                       Index count) {
  Batch batch(collections, count);
  for (Index a = 0; a < collections.size(); ++a) {
    problem.inputs(collections[a].position).read(first, count, batch.element(a, 0));
  }
  return batch;
}

Batch Batch::read(Backend& backend, std::span<const Collection> collections,
                  std::span<const Mapping> data, Index first, Index count) {
  Batch batch(collections, count);
  for (Index a = 0; a < collections.size(); ++a) {
    const Mapping& from = data[collections[a].position];
    if (from.is_plain()) {
      backend.copy_bytes(batch.element(a, 0), from.regions[0].base + first * from.record.bytes,
                         count * from.record.bytes);
    } else {
      backend.copy({from, true, first}, {batch.mapping(a, count), false}, count);
    }
  }
  backend.synchronize();
  return batch;
}

Batch Batch::clone() const {
  Batch same(collections_, count_);
  for (Index a = 0; a < arrays_.size(); ++a) {
    std::memcpy(same.element(a, 0), element(a, 0), arrays_[a].size());
  }
  return same;
}

Batch Batch::pick(std::span<const Index> positions) const {
  Batch some(collections_, positions.size());
  for (Index a = 0; a < arrays_.size(); ++a) {
    for (Index k = 0; k < positions.size(); ++k) {
      std::memcpy(some.element(a, k), element(a, positions[k]), collections_[a].element().bytes);
    }
  }
  return some;
}

}  // namespace layoutbench::detail
