#pragma once

#include <layoutbench/bench/model/program_info.hpp>

#include "bench/backend/digest.hpp"
#include "bench/check/elements.hpp"

namespace layoutbench::detail {

/// What one collection of a program holds after the step on plain arrays.
class Expected {
 public:
  /// `output` must outlive this.
  Expected(Backend& backend, const ProgramInfo& program, Index collection, const Mapping& input,
           const Mapping& output, std::optional<Tolerance> own);

  [[nodiscard]] bool changes() const { return before_ != after_; }

  /// Takes another run of the same step, and widens the tolerance to what the order of its sums
  /// does. Throws `Error`, with the field, for a difference that rounding does not explain.
  void learn_from(const Mapping& again);
  /// Throws `Error` unless `got` holds the same.
  void verify(const Mapping& got);

 private:
  /// With so many times the usual tolerance.
  [[nodiscard]] std::optional<Mismatch> compare(const Mapping& got, const Digest& digest,
                                                double looseness);
  [[nodiscard]] std::optional<Mismatch> compare_in_order(const Mapping& got,
                                                         std::span<const Rule> rules) const;
  [[nodiscard]] bool is_reordered(const Mapping& got);
  [[nodiscard]] std::vector<Rule> rules(double looseness);
  void measure_sizes();
  [[nodiscard]] std::string field(Index column) const;

  Backend& backend_;
  const ProgramInfo& program_;
  Index collection_;
  const CollectionInfo& info_;
  const Mapping& output_;
  std::optional<Tolerance> own_;
  Digest before_;
  Digest after_;
  /// One for each lane, with no tolerance yet.
  std::vector<Rule> lanes_;
  /// For each of those, the mean size of its column's values. Made on first use, as is the next.
  std::vector<double> sizes_;
  std::optional<std::uint64_t> order_free_;
  /// How many times the usual tolerance two runs on plain arrays have differed by.
  double spread_;
};

}  // namespace layoutbench::detail
