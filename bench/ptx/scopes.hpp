#pragma once

#include "bench/ptx/kernel.hpp"

namespace layoutbench::detail::ptx {

/// The registers that are declared at a point of a function. An inner block's hide an outer one's.
class Scopes {
 public:
  /// A function's parameters may be registers too.
  explicit Scopes(Tokens head);

  /// Takes each statement that is no instruction. Throws `Unsupported` for one that it does not
  /// know.
  void follow(Tokens statement);

  [[nodiscard]] Value find(std::string_view word) const;

 private:
  struct Block {
    std::map<std::string_view, Index> bits;
    /// For `%r<31>`: the count and the bits, by the prefix.
    std::map<std::string_view, std::pair<std::int64_t, Index>> numbered;
  };

  void declare(Tokens declaration);

  /// The parameters, the outermost block, and those inside it.
  std::vector<Block> blocks_{1};
};

}  // namespace layoutbench::detail::ptx
