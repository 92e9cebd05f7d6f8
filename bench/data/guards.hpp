#pragma once

#include "bench/data/problem.hpp"

namespace layoutbench::detail {

/// Puts guard bytes before and after every region, and poisons them and the region.
class GuardedMemory final : public Memory {
 public:
  explicit GuardedMemory(const Memory& inner) : inner_(inner) {}

  [[nodiscard]] Allocation allocate(Region& region, std::byte fill) const override;
  void write(void* to, const void* from, Index bytes) const override {
    inner_.write(to, from, bytes);
  }

 private:
  const Memory& inner_;
};

/// Throws `Error` if a guard byte, or padding between rows or arrays, is no longer poison. `data`
/// holds the first collections of the problem.
void require_guards(const Problem& problem, std::span<const Mapping> data);

/// Throws `Error` unless the data holds the inputs of the first collection, and on the device its
/// guards are intact.
void require_inputs(const Problem& problem, End data);

}  // namespace layoutbench::detail
