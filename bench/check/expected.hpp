#pragma once

#include "bench/check/comparison.hpp"

namespace layoutbench::detail {

/// What one of the reference's sets of collections must hold after a launch, and how far runs of
/// the reference differ there. Each `data` holds all of the subject's collections.
class Expected {
 public:
  Expected(const Reference& reference, std::span<const Collection> set);

  [[nodiscard]] std::span<const Collection> set() const { return set_; }
  /// Whether any run of the reference has changed it, and whether two have differed in any bit.
  [[nodiscard]] bool changes() const { return before_ != after_ || varies_; }
  [[nodiscard]] bool varies() const { return varies_; }
  [[nodiscard]] bool holds_inputs(std::span<const Mapping> data) const;

  /// Takes another run of the reference. What differs in it is no longer held against a variant.
  void learn_from(std::span<const Mapping> data);
  /// What is wrong in the data, whose set has this digest, in words; or nothing.
  [[nodiscard]] std::optional<std::string> find_fault(std::span<const Mapping> data,
                                                      const Digest& digest);
  /// Whether a launch that does nothing would fail in this chunk.
  [[nodiscard]] bool rejects_inputs(Index first, const Batch& before, const Batch& after);
  /// What has been left out of the check, in words.
  [[nodiscard]] std::vector<std::string> unchecked() const;

 private:
  [[nodiscard]] Index length() const { return problem_.inputs(set_[0].position).count(); }
  [[nodiscard]] Comparison compare(std::span<const Mapping> data, const Digest& digest, RunOf run);
  /// Returns whether lanes were left out, without which the rest must be paired again.
  bool learn_entries(const Comparison& comparison);
  [[nodiscard]] bool is_reordered(std::span<const Mapping> data);
  [[nodiscard]] std::string describe(const Miss& miss, std::span<const Mapping> data);

  const Reference& reference_;
  const Problem& problem_;
  std::span<const Collection> set_;
  /// `before_` is empty where fields are declared, which spares a pass over all inputs.
  Digest before_;
  Digest after_;
  std::vector<CheckedLane> lanes_;
  bool varies_ = false;
  bool always_changes_;
  /// Whether the order is free, as declared or as the runs have shown.
  bool unordered_;
  /// Where the order is free: the entries that only some runs have.
  Variation entries_;
  // Made on first use.
  std::optional<std::uint64_t> order_free_digest_;
  std::optional<Batch> all_results_;
};

}  // namespace layoutbench::detail
