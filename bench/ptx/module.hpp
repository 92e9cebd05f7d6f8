#pragma once

// The PTX of one translation unit, cut into its functions and variables.

#include <string>
#include <unordered_map>

#include "bench/ptx/tokens.hpp"

namespace layoutbench::detail::ptx {

/// A directive such as `.target`, a variable, or a function with or without its body.
struct Declaration {
  enum class Sort { directive, variable, function, kernel };

  Sort sort;
  std::string_view name;
  /// All but the body.
  Tokens head;
  /// From brace to brace.
  Tokens body{};
};

/// It reads no body, so what is unknown in one kernel does not hold up the others.
class Module {
 public:
  /// Throws `Unsupported` if the text is cut off, or is no PTX for 64-bit addresses.
  explicit Module(std::string text);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  /// Their mangled names.
  [[nodiscard]] std::vector<std::string_view> kernels() const;

  /// The kernel and all that it names, directly or not, in the module's order and without the
  /// sections for debuggers. Throws `Unsupported` if there is no such kernel.
  [[nodiscard]] std::vector<Declaration> needed_by(std::string_view kernel) const;

 private:
  std::string text_;
  std::vector<std::string_view> tokens_;
  std::vector<Declaration> declarations_;
  /// A function may be declared before it is defined. The directives have no name.
  std::unordered_map<std::string_view, std::vector<Index>> by_name_;
};

}  // namespace layoutbench::detail::ptx
