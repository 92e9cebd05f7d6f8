#pragma once

#include "bench/check/any_order.hpp"
#include "bench/check/reference.hpp"
#include "bench/check/tally.hpp"

namespace layoutbench::detail {

/// A lane of a collection, and what the runs of the reference have shown of it.
struct CheckedLane {
  Rule rule;
  /// The position of its column in the digest of the collections that are compared together.
  Index digest_position;
  Rounding rounding{};
  Variation variation{};
};

/// Another run of the reference shows what may differ; a variant is held to that.
enum class RunOf { reference, variant };

/// Some lanes of one run beside the reference's results.
class Comparison {
 public:
  /// The lanes are of the collections in `set`, and in their order.
  Comparison(const Reference& reference, std::span<const Collection> set,
             std::vector<CheckedLane*> lanes, RunOf run);

  /// Element by element. For a variant it stops at the first chunk that is wrong.
  void add_in_order(std::span<const Mapping> got);
  /// One chunk of that, which starts at the index `first`.
  void add_chunk(Index first, const Batch& before, const Batch& expected, Batch got);
  /// Finds a partner in `got` for each expected element, and gives up once more than `most_alone`
  /// have none. The set is one collection, and `expected` all of its results.
  void add_in_any_order(const Batch& expected, std::span<const Mapping> got, Index most_alone);

  /// A value that is wrong though the reference is steady there.
  [[nodiscard]] std::optional<Miss> find_miss() const;

  [[nodiscard]] const std::vector<CheckedLane*>& lanes() const { return lanes_; }
  /// One for each lane.
  [[nodiscard]] const std::vector<Tally>& tallies() const { return tallies_; }
  [[nodiscard]] const Pairing& pairing() const { return pairing_; }

 private:
  [[nodiscard]] Tally::Limits limits(const CheckedLane& lane, RunOf run) const;
  void clear_tallies();
  /// Whether later chunks can no longer make the run right.
  [[nodiscard]] bool is_wrong_already() const;

  const Reference& reference_;
  const Problem& problem_;
  std::span<const Collection> set_;
  std::vector<CheckedLane*> lanes_;
  RunOf run_;
  std::vector<Tally> tallies_;
  Pairing pairing_;
  std::optional<Miss> unforgiven_;
};

/// Adding 2^24 floats in another order moves the sum by about twice the usual tolerance, and more
/// where they cancel. Beyond this many times, a difference is no longer taken for rounding.
inline constexpr double widest_spread = 64;

}  // namespace layoutbench::detail
