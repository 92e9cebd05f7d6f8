#pragma once

#include "bench/data/inputs.hpp"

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

/// Throws if a guard byte, or padding between rows or arrays, is no longer poison.
void require_guards(Backend& backend, const Mapping& mapping);

/// Throws `Error` unless the data holds the inputs, and on the device its guards are intact.
void require_inputs(Backend& backend, const Problem& problem, const Inputs& inputs, End data);

}  // namespace layoutbench::detail
