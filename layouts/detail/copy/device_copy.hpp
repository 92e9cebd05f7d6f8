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

/// Whether the general kernel would stay under the memory's rate. On the rest it is as fast or
/// faster. The limits are from drawn records on an H200.
inline bool favours_transposition(Window from, Window to, const Selection& selected) {
  constexpr Index wide_bytes = 400;
  const RecordInfo& record = from.mapping.record;
  // It pads these in shared memory, and so has fewer of them on their way.
  const bool is_padded = staged_stride(record.bytes) != record.bytes;
  if (record.bytes > wide_bytes || (is_padded && to.mapping.planes.size() > 1)) {
    return true;
  }
  Index short_words = 0;
  for (const Index c : selected) {
    const Column& column = record.columns[c];
    const Index word_bytes = alignment_of(column.bytes | column.offset_bytes | record.bytes);
    short_words += word_bytes < sizeof(std::uint32_t) ? column.bytes / word_bytes : 0;
  }
  return short_words > (is_padded ? 8 : std::min<Index>(2 * record.bytes / 3, 24));
}

template <Index Capacity>
LAYOUTBENCH_DETAIL_OWN_RUNTIME void launch_transposition(Transposition& job, StripTable<>& table,
                                                         Stream stream) {
  const auto kernel =
      job.to_structs ? transpose_records<true, Capacity> : transpose_records<false, Capacity>;
  // Even if few members are copied, the structs move whole.
  const Index items = std::max(job.items(), (job.struct_bytes << job.chunk_bits) / 2);
  const Index threads = round_up(divide_up(items, job.to_structs ? 8 : 4), 32);
  void* arguments[] = {&job, &table};
  launch_kernel(reinterpret_cast<const void*>(kernel), divide_up(job.count, job.tile_records()),
                std::min<Index>(threads, transpose_max_threads), arguments, stream,
                job.shared_bytes());
}

/// Queues the copy, unless it is no transposition. A table of `ShortTable` strips stays under 4 KB,
/// and so launches sooner. As templates, this and the next compile no kernel until they are used.
template <Index ShortTable = 240>
bool transpose(Window from, Window to, Index count, const Selection& selected, Stream stream) {
  Transposition job{};
  StripTable<> table{};
  if (!plan_transposition(job, table, from, to, count, selected,
                          device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin))) {
    return false;
  }
  // So little that it is still there when its block starts.
  job.ahead_bytes = static_cast<unsigned>(device_attribute(cudaDevAttrL2CacheSize) / 16);
  if (job.strip_count <= ShortTable) {
    launch_transposition<ShortTable>(job, table, stream);
  } else {
    launch_transposition<std::max(ShortTable, transpose_max_bytes)>(job, table, stream);
  }
  return true;
}

template <class = void>
void copy_on_device(Window from, Window to, Index count, const Selection& selected, Stream stream) {
  if (count == from.mapping.count && selected.size() == from.mapping.slots.size() &&
      from.mapping.same_layout(to.mapping)) {
    copy_regions(from.mapping, to.mapping, stream);
    return;
  }
  if (favours_transposition(from, to, selected) && transpose(from, to, count, selected, stream)) {
    return;
  }
  // The tables travel as the kernel's argument: under 4 KB for most records, and for the rest
  // under the limit of 32,764 bytes. The widest take several passes.
  for (std::span<const Index> left = selected; !left.empty();) {
    const ConversionBuilder<22> small(from, to, count, left);
    if (small.columns() == std::min<Index>(left.size(), convert_max_columns)) {
      left = left.subspan(convert(small, stream));
    } else {
      left = left.subspan(convert(ConversionBuilder<192>(from, to, count, left), stream));
    }
  }
}

}  // namespace layoutbench::detail
