// Rewritten code gets few more registers than it needs.

#include "bench/replay/lean_code.hpp"

#include <gtest/gtest.h>

namespace lean_code_test {

using namespace layoutbench;
using namespace layoutbench::detail;
using namespace layoutbench::detail::replay;

Resources with_registers(Index registers, Index local_bytes = 0) {
  return {registers, local_bytes, 0, std::min(1.0, 32.0 / static_cast<double>(registers))};
}

struct Code final : LoadedKernel {
  explicit Code(Resources resources) : own(resources) {}
  void launch(Stream /*stream*/) const override {}
  [[nodiscard]] std::span<std::byte> variable(const std::string& /*name*/) const override {
    return {};
  }
  [[nodiscard]] Resources resources() const override { return own; }
  Resources own;
};

/// Its code takes `taken` registers if it may, and spills with fewer than `needed`.
struct Compiler final : Gpu {
  Compiler(Index needs, Index takes) : needed(needs), taken(takes) {}
  [[nodiscard]] std::shared_ptr<LoadedKernel> load(const AppKernel& /*kernel*/,
                                                   const std::string& /*ptx*/,
                                                   Index most_registers) const override {
    const Index registers = most_registers == 0 ? taken : std::min(taken, most_registers);
    return std::make_shared<Code>(with_registers(registers, registers < needed ? 8 : 0));
  }
  void restore(std::span<const SavedMemory> /*memory*/) override {}
  void mark_stale(std::span<const SavedMemory> /*memory*/) override {}
  void queue_copy(void* /*to*/, const void* /*from*/, Index /*bytes*/, Stream /*on*/) override {}
  void queue_fill(const Stripes& /*stripes*/, std::byte /*value*/, Stream /*on*/) override {}
  void queue_narrowing(const Mapping& /*from*/, const Mapping& /*to*/,
                       std::span<const ptx::NarrowType> /*types*/, Stream /*on*/) override {}
  Index needed;
  Index taken;
};

Index registers_for(Index own, Index needed, Index taken) {
  const auto code = load_lean(Compiler(needed, taken), {}, "", with_registers(own));
  EXPECT_EQ(code->resources().local_bytes, 0U);
  return code->resources().registers;
}

TEST(ReplayLeanCode, TakesTheFewestRegistersThatSpillNothing) {
  EXPECT_EQ(registers_for(40, 38, 94), 40U);
  EXPECT_EQ(registers_for(40, 45, 94), 48U);
  EXPECT_EQ(registers_for(10, 20, 87), 32U);
  EXPECT_EQ(registers_for(40, 90, 94), 94U);
}

TEST(ReplayLeanCode, AFewMoreAreLeftAsTheyAre) {
  EXPECT_EQ(registers_for(32, 30, 40), 40U);
  EXPECT_EQ(registers_for(160, 100, 166), 166U);
}

}  // namespace lean_code_test
