#pragma once

#include <layoutbench/bench/model/program_info.hpp>

#include "bench/backend/digest.hpp"
#include "bench/check/any_order.hpp"
#include "bench/check/tally.hpp"

namespace layoutbench::detail {

/// What one collection of a program holds after the step on plain arrays.
class Expected {
 public:
  /// `input` and `output` must outlive this.
  Expected(Backend& backend, const ProgramInfo& program, Index collection, const Mapping& input,
           const Mapping& output, std::optional<Tolerance> own);

  /// Whether any run of the reference has changed it, and whether two have differed in any bit.
  [[nodiscard]] bool changes() const { return before_ != after_ || varies_; }
  [[nodiscard]] bool varies() const { return varies_; }
  [[nodiscard]] bool is_input(const Mapping& data) const;

  /// Takes another run of the reference. What differs in it is no longer held against a layout.
  void learn_from(const Mapping& again);
  /// What is wrong in `got`, in words; or nothing.
  [[nodiscard]] std::optional<std::string> find_fault(const Mapping& got);
  /// What has been left out of the check, in words.
  [[nodiscard]] std::vector<std::string> unchecked() const;

 private:
  enum class Run { reference, layout };

  /// A lane, and what the runs of the reference have shown of it.
  struct Watch {
    Rule rule;
    Rounding rounding{};
    Variation variation{};
  };

  /// One run beside the reference's first.
  struct Comparison {
    /// The lanes that are compared, and a tally for each.
    std::vector<Watch*> watches;
    std::vector<Tally> tallies;
    /// Where the order is free.
    Pairing pairing{};
  };

  [[nodiscard]] Comparison compare(const Mapping& got, const Digest& digest, Run run);
  void compare_in_order(const Mapping& got, Run run, Comparison& comparison) const;
  void compare_in_any_order(const Mapping& got, Run run, Comparison& comparison);
  [[nodiscard]] Tally::Limits limits(const Watch& watch, Run run) const;
  /// Returns whether lanes were left out, without which the rest must be paired again.
  bool learn_entries(const Comparison& comparison);
  [[nodiscard]] bool is_reordered(const Mapping& got);

  [[nodiscard]] std::string describe(const Watch& watch, Index element, const Mapping& got);
  [[nodiscard]] std::string value(const Watch& watch, Index element, const Mapping& data) const;
  [[nodiscard]] std::string field(Index column) const;

  Backend& backend_;
  const ProgramInfo& program_;
  Index collection_;
  const CollectionInfo& info_;
  const Mapping& input_;
  const Mapping& output_;
  std::optional<Tolerance> own_;
  Digest before_;
  Digest after_;
  std::vector<Watch> watches_;
  bool varies_ = false;
  bool always_changes_;
  /// As declared, or as the runs have shown.
  bool unordered_;
  /// Where the order is free: the entries that only some runs have.
  Variation entries_;
  // Made on first use.
  std::optional<std::uint64_t> order_free_;
  std::unique_ptr<Elements> all_expected_;
  std::unique_ptr<Elements> all_got_;
};

}  // namespace layoutbench::detail
