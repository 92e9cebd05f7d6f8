#pragma once

// From the addresses that were recorded to collections, columns and records.

#include <layoutbench/layouts/detail/address/mapping.hpp>

#include "bench/backend/cuda/recorder.hpp"
#include "bench/traffic/trace.hpp"

namespace layoutbench::detail {

class Resolver {
 public:
  /// The allocation that holds an address; empty if that is not known.
  using FindAllocation = std::function<AddressRange(Index address)>;

  /// Throws `Error` unless each column of the collections is one array, as in `soa`.
  Resolver(std::span<const Mapping> collections, FindAllocation find_allocation);

  /// The address ranges of the columns, in rising order.
  [[nodiscard]] std::span<const AddressRange> ranges() const { return ranges_; }
  [[nodiscard]] Trace resolve(const Machine& machine, std::vector<RawLaunch> launches);

 private:
  [[nodiscard]] TracedLaunch resolve(RawLaunch& raw);
  [[nodiscard]] Touch touch_at(Index address);

  FindAllocation find_allocation_;
  std::vector<TracedCollection> collections_;
  std::vector<AddressRange> ranges_;
  /// The start of each range.
  std::vector<Touch> starts_;
  /// Other memory, which ends `collections_`.
  std::vector<AddressRange> others_;
};

/// The name that a launch has in a trace.
std::string kernel_name(const RawLaunch& launch);

}  // namespace layoutbench::detail
