#pragma once

#include <layoutbench/layouts/detail/record/columns.hpp>

#include "bench/ptx/kernel.hpp"

namespace layoutbench::detail::ptx {

/// An address in an instruction that may reach an allocation in global memory.
struct Site {
  enum class Action {
    load,
    store,
    atomic,
    /// A prefetch, which changes no result.
    hint,
    /// One that moves a block of bytes, as `cp.async` and `wmma.load` do. It cannot be rewritten.
    block,
  };

  Index statement;
  /// The address is this operand: the register `base`, plus `offset_bytes`.
  Index operand;
  Value base;
  std::int64_t offset_bytes;
  Action action = Action::block;
  /// `ld.v4.f32` has four elements of 4 bytes.
  Index elements = 1;
  Index element_bytes = 1;
  Kind kind = Kind::opaque;
  /// Whether it must stay one access, as an atomic or a volatile one must.
  bool is_indivisible = true;
  /// `f32` and `ld.global.nc.` for `ld.global.nc.v4.f32`.
  std::string_view type{};
  std::string opcode_stem{};

  [[nodiscard]] Index bytes() const { return elements * element_bytes; }
  [[nodiscard]] bool is_to_fields() const {
    return action != Action::hint && action != Action::block;
  }
  /// The registers that a load fills, or what a store writes.
  [[nodiscard]] Index data_operand() const { return 1 - operand; }
};

/// In the order of the text. Throws `Unsupported` for an address of a form that it does not know.
std::vector<Site> sites_of(const Kernel& kernel);

}  // namespace layoutbench::detail::ptx
