#pragma once

#include <map>

#include "bench/check/judge.hpp"

namespace layoutbench::detail {

/// Says whether what a kernel left on the device is right. Most kernels give the very bits of the
/// reference, which their digest shows without a copy to the host. Any other digest is judged once.
class Verifier {
 public:
  /// Throws `Error` for a mistake in the workload itself, which would fail every cell.
  Verifier(Backend& backend, Reference& reference);

  /// Throws `Error` with the first wrong field or guard. `results` is null if the body returns
  /// none.
  void verify(const Mapping& records, const Mapping* results);

  /// Whether every floating-point value that the body changes becomes NaN.
  [[nodiscard]] bool all_nan() const { return stores_.nan && !stores_.number; }

 private:
  void require_effect();
  [[nodiscard]] std::optional<std::string> find_fault(std::span<const Mapping* const> outputs);

  Backend& backend_;
  Reference& reference_;
  const Problem& problem_;
  /// What was wrong with the data of each digest, or nothing.
  std::map<Digest, std::optional<std::string>> faults_;
  Judge::Stores stores_;
};

}  // namespace layoutbench::detail
