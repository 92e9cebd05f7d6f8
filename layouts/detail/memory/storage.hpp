#pragma once

#include <cstdlib>
#include <cstring>
#include <layoutbench/layouts/detail/address/mapping.hpp>
#include <layoutbench/layouts/detail/memory/unique.hpp>

namespace layoutbench::detail {

/// Keeps an allocation alive, and frees it.
using Allocation = Unique<void*, void (*)(void*)>;

/// A place where regions can be allocated.
class Memory {
 public:
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  virtual ~Memory() = default;

  /// Sets the region's base and pitch, and every byte of it to `fill`. Throws `TooLarge`.
  [[nodiscard]] virtual Allocation allocate(Region& region, std::byte fill) const = 0;
  /// Copies from host memory, and returns when that is done.
  virtual void write(void* to, const void* from, Index bytes) const = 0;
};

/// The alignment of host regions and of their pitched rows. It is the one that `cudaMallocPitch`
/// gives on current GPUs, so that a pitched copy between the two is one run of bytes.
inline constexpr Index host_alignment = 512;

inline Index host_pitch_bytes(const Region& region) {
  return region.pitched ? round_up(region.row_bytes, host_alignment) : region.row_bytes;
}

class HostMemory : public Memory {
 public:
  [[nodiscard]] Allocation allocate(Region& region, std::byte fill) const override {
    region.pitch_bytes = host_pitch_bytes(region);
    const Index bytes = round_up(region.rows * region.pitch_bytes + 1, host_alignment);
    Allocation allocation = reserve(bytes);
    region.base = static_cast<std::byte*>(allocation.get());
    std::memset(region.base, static_cast<int>(fill), bytes);
    return allocation;
  }

  void write(void* to, const void* from, Index bytes) const override {
    std::memcpy(to, from, bytes);
  }

 private:
  [[nodiscard]] virtual Allocation reserve(Index bytes) const {
    void* const memory = std::aligned_alloc(host_alignment, bytes);
    if (memory == nullptr) {
      throw TooLarge("cannot allocate " + std::to_string(bytes) + " bytes of host memory");
    }
    return {memory, std::free};
  }
};

/// A mapping with its regions allocated.
class Storage {
 public:
  Storage() = default;

  Storage(Mapping mapping, const Memory& memory) : mapping_(std::move(mapping)) {
    if (mapping_.count == 0) {
      return;
    }
    allocations_ = std::vector<Allocation>(mapping_.regions.size());
    for (Index r = 0; r < allocations_.size(); ++r) {
      allocations_[r] = memory.allocate(mapping_.regions[r], std::byte{0});
    }
    if (mapping_.wants_table) {
      build_table(memory);
    }
  }

  Storage(Storage&& other) noexcept { *this = std::move(other); }

  Storage& operator=(Storage&& other) noexcept {
    mapping_ = std::exchange(other.mapping_, {});
    allocations_ = std::exchange(other.allocations_, {});
    table_ = std::move(other.table_);
    return *this;
  }

  ~Storage() = default;

  [[nodiscard]] const Mapping& mapping() const { return mapping_; }

 private:
  void build_table(const Memory& memory) {
    const Index planes = mapping_.planes.size();
    std::vector<std::uintptr_t> pointers(mapping_.rows() * planes);
    for (Index p = 0; p < pointers.size(); ++p) {
      pointers[p] = reinterpret_cast<std::uintptr_t>(
          mapping_.row_start(mapping_.planes[p % planes], p / planes));
    }
    Region table{pointers.size() * sizeof(std::byte*)};
    table_ = memory.allocate(table, std::byte{0});
    memory.write(table.base, pointers.data(), table.row_bytes);
    mapping_.table = reinterpret_cast<std::byte* const*>(table.base);
  }

  Mapping mapping_;
  std::vector<Allocation> allocations_;
  Allocation table_;
};

}  // namespace layoutbench::detail
