#pragma once

// What a replay needs of the GPU beside a `Backend`. The tests put a simulator behind it.

#include "bench/backend/inspector.hpp"
#include "bench/replay/application.hpp"

namespace layoutbench::detail::replay {

/// Machine code for a saved launch.
class LoadedKernel {
 public:
  virtual ~LoadedKernel() = default;

  virtual void launch(Stream stream) const = 0;
  /// Empty if the compiler has dropped it.
  [[nodiscard]] virtual std::span<std::byte> variable(const std::string& name) const = 0;
  [[nodiscard]] virtual Resources resources() const = 0;
};

class Gpu {
 public:
  virtual ~Gpu() = default;

  /// With no `ptx`, the application's own code. Several threads may call it. Throws `Unsupported`
  /// for code that cannot be loaded.
  [[nodiscard]] virtual std::shared_ptr<LoadedKernel> load(const AppKernel& kernel,
                                                           const std::string& ptx) const = 0;

  /// Puts the saved bytes at the addresses that the application had for them. It may skip what it
  /// has put there before, unless that is marked as stale.
  virtual void restore(std::span<const SavedMemory> memory) = 0;
  virtual void mark_stale(std::span<const SavedMemory> memory) = 0;

  /// Either end may be on the host.
  virtual void queue_copy(void* to, const void* from, Index bytes, Stream stream) = 0;
  virtual void queue_fill(const Stripes& stripes, std::byte value, Stream stream) = 0;
  /// Copies a plain array, and stores each column as its type says.
  virtual void queue_narrowing(const Mapping& from, const Mapping& to,
                               std::span<const ptx::NarrowType> types, Stream stream) = 0;
};

inline std::byte* pointer_to(std::uint64_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is the application's address on the device
  return reinterpret_cast<std::byte*>(address);
}

}  // namespace layoutbench::detail::replay
