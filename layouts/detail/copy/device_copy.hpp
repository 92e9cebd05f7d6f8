#pragma once

// Copies that the device does by itself: whole regions, or by one of two kernels.

#include <layoutbench/layouts/detail/copy/conversion_builder.hpp>
#include <layoutbench/layouts/detail/copy/convert_kernel.hpp>
#include <layoutbench/layouts/detail/copy/copy_regions.hpp>
#include <layoutbench/layouts/detail/copy/transpose_kernel.hpp>

namespace layoutbench::detail {

/// Hopper's DRAM takes short pieces of many long arrays best from just enough blocks to keep it
/// busy: three for each multiprocessor of an H100, and five with the wider bus of an H200. It runs
/// that many if each asks for 72 KB or 44 KB of shared memory.
template <unsigned Capacity>
Index least_shared_bytes(const Conversion<Capacity>& job) {
  constexpr Index many_planes = 32;
  constexpr Index hopper = 9;
  constexpr Index h100_bus_bits = 5120;
  const bool scatters = job.staged && job.to.one_row && job.move_count <= 2 &&
                        job.to.runs[job.to.run_count - 1].planes >= many_planes;
  if (!scatters || device_attribute(cudaDevAttrComputeCapabilityMajor) != hopper) {
    return 0;
  }
  return Index{device_attribute(cudaDevAttrGlobalMemoryBusWidth) <= h100_bus_bits ? 72U : 44U} *
         1024;
}

/// Queues the conversion, and returns how many columns it covers.
template <unsigned Capacity>
LAYOUTBENCH_DETAIL_OWN_RUNTIME Index convert(const ConversionBuilder<Capacity>& built,
                                             Stream stream) {
  const Conversion<Capacity>& job = built.job();
  void* arguments[] = {const_cast<Conversion<Capacity>*>(&job)};
  const auto* const kernel = reinterpret_cast<const void*>(&convert_records<Capacity>);
  const Index shared_bytes = std::max(built.shared_bytes(), least_shared_bytes(job));
  launch_kernel(kernel, divide_up(job.count, job.tile_records), convert_threads, arguments, stream,
                shared_bytes);
  return built.columns();
}

/// Queues the copy, unless it is no transposition. This and the next are templates only so that a
/// file which copies nothing compiles no kernel.
template <bool Yes = true>
LAYOUTBENCH_DETAIL_OWN_RUNTIME bool transpose(Window from, Window to, Index count,
                                              const Selection& selected, Stream stream) {
  // Over this, a multiprocessor holds so few tiles that each needs more threads.
  constexpr Index large_tile_bytes = Index{56} * 1024;
  Transposition job{};
  if (!plan_transposition(job, from, to, count, selected,
                          device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin))) {
    return false;
  }
  void* arguments[] = {&job};
  void (*const kernels[2][2])(Transposition) = {
      {transpose_records<!Yes, !Yes>, transpose_records<!Yes, Yes>},
      {transpose_records<Yes, !Yes>, transpose_records<Yes, Yes>}};
  const auto kernel = kernels[job.to_structs][job.strip_count > most_constant_strips];
  launch_kernel(reinterpret_cast<const void*>(kernel), divide_up(count, job.tile_records()),
                job.shared_bytes() > large_tile_bytes ? 2 * convert_threads : convert_threads,
                arguments, stream, job.shared_bytes());
  return true;
}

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
    const ConversionBuilder<22> small(from, to, count, left);
    // Long tables, and many short words, hold the general kernel under the memory's rate.
    if (left.size() == selected.size() &&
        (small.columns() < left.size() || small.has_many_short_words()) &&
        transpose(from, to, count, selected, stream)) {
      return;
    }
    if (small.columns() == std::min<Index>(left.size(), convert_max_columns)) {
      left = left.subspan(convert(small, stream));
    } else {
      left = left.subspan(convert(ConversionBuilder<192>(from, to, count, left), stream));
    }
  }
}

}  // namespace layoutbench::detail
