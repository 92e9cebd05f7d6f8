#pragma once

// Copies that the device does by itself: whole regions, or by the conversion kernel.

#include <layoutbench/layouts/detail/copy/conversion_builder.hpp>
#include <layoutbench/layouts/detail/copy/convert_kernel.hpp>
#include <layoutbench/layouts/detail/copy/copy_regions.hpp>

namespace layoutbench::detail {

/// Blocks that each write short pieces of many long arrays leave DRAM more to sort the more of them
/// run at once. So they ask for a quarter of a multiprocessor's shared memory, or as near as may
/// be.
template <unsigned Capacity>
Index least_shared_bytes(const ConvertSide<Capacity>& to) {
  constexpr Index many_planes = 32;
  constexpr Index reserved_bytes = 1024;
  for (const PlaneRun& run : std::span(to.runs, to.run_count)) {
    if (to.one_row && run.planes >= many_planes) {
      const Index all = device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
      return std::min(all / 4 - reserved_bytes, shared_limit_bytes);
    }
  }
  return 0;
}

/// Queues the conversion, and returns how many columns it covers.
template <unsigned Capacity>
Index convert(const ConversionBuilder<Capacity>& built, Stream stream) {
  const Conversion<Capacity>& job = built.job();
  void* arguments[] = {const_cast<Conversion<Capacity>*>(&job)};
  launch_kernel(reinterpret_cast<const void*>(&convert_records<Capacity>),
                divide_up(job.count, job.tile_records), convert_threads, arguments, stream,
                job.staged ? std::max(built.shared_bytes(), least_shared_bytes(job.to)) : 0);
  return built.columns();
}

/// A template only so that a file which copies nothing compiles no kernel.
template <class = void>
void copy_on_device(Window from, Window to, Index count, const Selection& selected, Stream stream) {
  if (count == from.mapping.count && selected.size() == from.mapping.slots.size() &&
      from.mapping.same_layout(to.mapping)) {
    copy_regions(from.mapping, to.mapping, stream);
    return;
  }
  // The tables travel as the kernel's argument: under 4 KB for most records, and for the rest
  // under the limit of 32,764 bytes. The widest take several passes.
  for (std::span<const Index> left = selected; !left.empty();) {
    const ConversionBuilder<24> small(from, to, count, left);
    if (small.columns() == std::min<Index>(left.size(), convert_max_columns)) {
      left = left.subspan(convert(small, stream));
    } else {
      left = left.subspan(convert(ConversionBuilder<192>(from, to, count, left), stream));
    }
  }
}

}  // namespace layoutbench::detail
