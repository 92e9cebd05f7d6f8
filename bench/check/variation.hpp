#pragma once

// A correct step need not give the same in every run: atomics decide the order of a linked list,
// and which entries a full queue keeps. What runs of the reference disagree on is left out of the
// check.

#include <layoutbench/layouts/detail/basics.hpp>
#include <optional>
#include <set>
#include <vector>

namespace layoutbench::detail {

/// The elements in which one run differs from the reference.
struct Misses {
  static constexpr Index most_kept = Index{1} << 16U;

  Index count = 0;
  /// The first of them.
  std::vector<Index> kept;

  void add(Index element);
  void add(const Misses& later);
};

/// Where one field varies between runs of the reference.
class Variation {
 public:
  /// If more of a collection's `length` elements differ, the whole field is left out.
  static Index most_singled_out(Index length);

  /// Takes the misses of one more run.
  void learn(const Misses& misses, Index length);
  void leave_out() { whole_ = true; }

  [[nodiscard]] bool is_whole() const { return whole_; }
  /// How many elements may differ, unless the whole field may.
  [[nodiscard]] Index most_misses() const { return elements_.size() + most_elsewhere_; }
  /// An element that differs though the reference is steady there.
  [[nodiscard]] std::optional<Index> unexcused(const Misses& misses) const;

 private:
  bool whole_ = false;
  std::set<Index> elements_;
  /// Where each run differs in other elements, as when rounding flips an index: how many may.
  Index most_elsewhere_ = 0;
  Index runs_ = 0;
};

}  // namespace layoutbench::detail
