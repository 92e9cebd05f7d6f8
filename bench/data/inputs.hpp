#pragma once

#include "bench/backend/digest.hpp"
#include "bench/data/problem.hpp"

namespace layoutbench::detail {

/// The records before any launch. They are kept as a plain array on the backend where there is
/// ample room or the body reads other records, and are otherwise made again whenever they are
/// needed.
class Inputs {
 public:
  Inputs(Backend& backend, const Problem& problem);

  [[nodiscard]] bool kept() const { return kept_.mapping().count > 0; }
  /// The plain array; null if it is not kept.
  [[nodiscard]] const std::byte* plain() const {
    return kept() ? kept_.mapping().regions[0].base : nullptr;
  }

  /// Copies `count` records from `first` on, in any layout, and returns when they have arrived.
  void copy_to(End to, Index first, Index count) const;
  [[nodiscard]] const Digest& digest() const;

 private:
  /// Calls `use(chunk, index of its first record)` with plain arrays on the host.
  void generate(Index first, Index count,
                const std::function<void(const Mapping&, Index)>& use) const;

  Backend& backend_;
  const Problem& problem_;
  Storage kept_;
  mutable Bytes chunk_;
  mutable Digest digest_;
};

}  // namespace layoutbench::detail
