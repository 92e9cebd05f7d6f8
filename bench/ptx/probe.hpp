#pragma once

#include "bench/ptx/profile.hpp"

namespace layoutbench::detail::ptx {

/// Makes a `Profile`. Copy `blank_table` to the device, launch `text` in place of the kernel, and
/// `read` the table afterwards. The kernel computes what it did, but needs more registers, so a
/// large block may need a limit on them.
class Probe {
 public:
  /// Throws `Error` unless the arrays are apart and in the order of their addresses.
  Probe(const Kernel& kernel, std::vector<Array> arrays);

  [[nodiscard]] std::vector<std::uint64_t> blank_table() const;
  [[nodiscard]] std::string text(std::uint64_t table_address) const;
  [[nodiscard]] Profile read(std::span<const std::uint64_t> table) const;

 private:
  [[nodiscard]] Index first_word_of(Index site) const;

  const Kernel& kernel_;
  std::vector<Site> sites_;
  std::vector<Array> arrays_;
};

}  // namespace layoutbench::detail::ptx
