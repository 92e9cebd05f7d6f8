#pragma once

// Copies that the device does by itself: whole regions, or by the conversion kernel.

#include <layoutbench/layouts/detail/copy/conversion_builder.hpp>
#include <layoutbench/layouts/detail/copy/convert_kernel.hpp>
#include <layoutbench/layouts/detail/copy/copy_regions.hpp>

namespace layoutbench::detail {

/// Queues the conversion, unless it needs larger tables.
template <unsigned Capacity>
bool convert(Window from, Window to, Index count, std::span<const Index> selected, Stream stream) {
  const ConversionBuilder<Capacity> built(from, to, count, selected);
  if (!built.fits()) {
    return false;
  }
  void* arguments[] = {const_cast<Conversion<Capacity>*>(&built.job())};
  launch_kernel(reinterpret_cast<const void*>(&convert_records<Capacity>),
                divide_up(count, built.job().tile_records), convert_threads, arguments, stream,
                built.shared_bytes());
  return true;
}

/// A template only so that a file which copies nothing compiles no kernel.
template <class = void>
void copy_on_device(Window from, Window to, Index count, const Selection& selected, Stream stream) {
  if (count == from.mapping.count && selected.size() == from.mapping.slots.size() &&
      from.mapping.same_layout(to.mapping)) {
    copy_regions(from.mapping, to.mapping, stream);
    return;
  }
  // The tables travel as the kernel's argument: a small one for most records, and for the widest,
  // several passes of the largest that leaves room under the limit of 32,764 bytes.
  constexpr unsigned few = 24;
  constexpr unsigned many = 256;
  for (std::span<const Index> left = selected; !left.empty();) {
    const auto pass = left.first(std::min<std::size_t>(left.size(), many));
    if (!convert<few>(from, to, count, pass, stream)) {
      convert<many>(from, to, count, pass, stream);
    }
    left = left.subspan(pass.size());
  }
}

}  // namespace layoutbench::detail
