#pragma once

#include <set>

#include "bench/data/problem.hpp"

namespace layoutbench::detail {

/// Compares what a kernel left on the device with the reference, chunk by chunk. Data that passed
/// is remembered by its digest, so a later cell with the very same bits needs no second reference.
class Verifier {
 public:
  Verifier(Backend& backend, const Problem& problem) : backend_(backend), problem_(problem) {}

  /// Throws `Error` with the first wrong field. `results` is null for a body that returns none.
  void verify(const Mapping& data, const Mapping* results);

 private:
  /// Records with their results.
  struct Chunk {
    Bytes records;
    Bytes results;
  };

  void load_expected(Index first, Index count);
  /// What is wrong with `got`, or nothing.
  [[nodiscard]] std::optional<std::string> compare(const Chunk& got, Index first,
                                                   Index count) const;
  [[nodiscard]] std::optional<std::string> compare_slice(const Chunk& got, Index first, Index start,
                                                         Index count) const;

  Backend& backend_;
  const Problem& problem_;
  std::set<Digest> passed_;
  Chunk before_;
  Chunk expected_;
  Chunk got_;
  std::optional<Index> loaded_first_;
};

}  // namespace layoutbench::detail
