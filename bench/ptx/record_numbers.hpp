#pragma once

// The kernel still computes its old addresses. Beside each register that holds one, it now keeps
// the number of the record that the address is in. Where the PTX adds `index * size` to a pointer,
// the number gains `index`, and ptxas drops the old address if nothing else uses it. Elsewhere the
// number is the offset divided by the size. That division has no remainder, so it is a shift and a
// multiplication by the inverse modulo 2^32. For a pointer among the arguments it is done here, so
// that ptxas sees when `x[i]` and `y[i]` are in one record.
//
// A number is updated at every write to its register, so no order of branches can leave it stale.

#include "bench/ptx/target.hpp"

namespace layoutbench::detail::ptx {

/// An offset as whole records, rounded down, and the bytes that remain.
struct Division {
  std::int64_t records;
  Index bytes;
};
Division divide(std::int64_t offset_bytes, Index record_bytes);

class RecordNumbers {
 public:
  RecordNumbers(const Kernel& kernel, std::span<const std::string> arguments, Edits& edits);

  /// PTX that puts the number in the 32-bit register `into`. It is right whenever `address` points
  /// `offset_bytes` into a record of the target.
  std::string load(std::string_view into, Index function, const Value& address,
                   const Target& target, Index offset_bytes);

  /// Adds the updates to the edits. Call it after the last `load`.
  void finish();

 private:
  /// A register of a function.
  using Register = std::pair<Index, std::string_view>;

  struct Number {
    Register address;
    const Target* target;
    Index offset_bytes;
    std::string name;

    /// The address that has the number 0.
    [[nodiscard]] std::uint64_t origin() const { return target->old_base + offset_bytes; }
  };

  std::string declare(Index function);
  /// PTX that updates the number from those of the operands, or nothing if they do not give it.
  std::string derive(const Number& number, const Statement& write);
  /// What the write puts in the register, if it loads an argument.
  [[nodiscard]] std::optional<std::uint64_t> argument_in(std::string_view name,
                                                         const Statement& write) const;
  /// The argument that the register holds whenever it holds anything.
  [[nodiscard]] std::optional<std::uint64_t> argument_held_by(Index function,
                                                              const Value& value) const;
  /// The register that holds `value` in whole records, or nothing unless it always is a multiple.
  std::string records_in(Index function, const Value& value, Index record_bytes);

  const Kernel& kernel_;
  std::span<const std::string> arguments_;
  Edits& edits_;
  std::map<Register, std::vector<Index>> writes_;
  /// By the register and the array.
  std::map<std::pair<Register, Index>, Number> numbers_;
  std::vector<const Number*> unfinished_;
  /// By the register and the record's size.
  std::map<std::pair<Register, Index>, std::string> multiples_;
  Index declared_ = 0;
};

}  // namespace layoutbench::detail::ptx
