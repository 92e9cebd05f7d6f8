#pragma once

#include "bench/data/problem.hpp"

namespace layoutbench::detail {

/// A plain array on the host.
struct Elements {
  const std::byte* start;
  Index element_bytes;

  [[nodiscard]] const std::byte* operator[](Index i) const { return start + i * element_bytes; }
};

/// The same elements of one or more collections, with a plain array for each collection.
class Batch {
 public:
  Batch(std::span<const Collection> collections, Index count, const Memory& memory = HostMemory{});
  Batch(Batch&&) = default;
  Batch& operator=(Batch&&) = default;
  ~Batch() = default;

  // These give batches on the host.
  static Batch of_inputs(const Problem& problem, std::span<const Collection> collections,
                         Index first, Index count);
  /// `data` holds all of a subject's collections, on the backend and in any layout.
  static Batch read(Backend& backend, std::span<const Collection> collections,
                    std::span<const Mapping> data, Index first, Index count);
  [[nodiscard]] Batch clone() const;
  [[nodiscard]] Batch pick(std::span<const Index> positions) const;

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] std::span<const Collection> collections() const { return collections_; }
  /// `array` counts among the batch's own collections.
  [[nodiscard]] std::byte* element(Index array, Index position) const {
    return arrays_[array].data() + position * collections_[array].element().bytes;
  }
  [[nodiscard]] Elements elements(Index array) const {
    return {element(array, 0), collections_[array].element().bytes};
  }
  [[nodiscard]] Mapping mapping(Index array, Index count) const {
    return plain_mapping(collections_[array].element(), count, element(array, 0));
  }

 private:
  std::span<const Collection> collections_;
  Index count_;
  std::vector<Bytes> arrays_;
};

}  // namespace layoutbench::detail
