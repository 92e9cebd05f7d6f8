#pragma once

#include "bench/check/reference.hpp"
#include "bench/check/tolerance.hpp"

namespace layoutbench::detail {

/// Holds what the reference makes of a stretch of records, and compares other outputs with that.
class Judge {
 public:
  Judge(Reference& reference, Index first, Index count);

  /// The first value that is wrong, in words; or nothing.
  [[nodiscard]] std::optional<std::string> find_fault(const Batch& got) const;
  [[nodiscard]] bool idle_kernel_fails() const { return find_fault(before_).has_value(); }

  /// Whether the body has stored a NaN, and whether it has changed any floating-point value to a
  /// number.
  struct Stores {
    bool nan = false;
    bool number = false;
  };
  [[nodiscard]] Stores stores() const;

 private:
  /// The records of a slice that break its rules.
  struct Doubts {
    std::vector<Rule> rules;
    std::vector<Index> positions;
  };

  [[nodiscard]] Doubts find_doubts(const Batch& got, Index first, Index count) const;
  /// The first fault among these records that rounding does not explain.
  [[nodiscard]] std::optional<std::string> settle(const Batch& got, std::span<const Doubts> slices,
                                                  std::span<const Index> positions) const;

  /// A value that is within its tolerance, but off by as much as the body changes it.
  [[nodiscard]] std::optional<std::string> find_hidden_fault(const Batch& got,
                                                             std::span<const Doubts> slices) const;

  [[nodiscard]] bool passes(const Rule& rule, const Batch& got, Index position) const;
  [[nodiscard]] std::string describe(const Rule& rule, const Batch& got, Index position) const;

  Reference& reference_;
  Index first_;
  Batch before_;
  Batch expected_;
};

}  // namespace layoutbench::detail
