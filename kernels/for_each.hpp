#pragma once

#include <layoutbench/kernels/paths/kernel.hpp>
#include <layoutbench/layouts.hpp>
#ifdef __CUDACC__
#include <layoutbench/kernels/routes/argument.hpp>
#endif

namespace layoutbench {
namespace detail {

template <class W, class Record, class Layout, class Space>
void run_tuned(Buffer<Record, Layout, Space>& buffer, const ParamsOf<W>& params, void* results,
               [[maybe_unused]] Stream stream) {
  if constexpr (check_workload<W>()) {
    static_assert(std::is_same_v<Record, RecordOf<W>>, "the workload is for another record");
    using K = Kernel<W, Layout, Tuned, Space::on_device>;
    if (buffer.size() == 0) {
      return;
    }
    if (OnGrid<W> && !buffer.shape().is_grid()) {
      throw Error("this workload runs on a grid; make the buffer with Shape::grid(width, height)");
    }
    const Mapping& mapping = BufferAccess::mapping(buffer);
    const LaunchPlan plan = plan_launch(K::Loop::geometry, buffer.shape(), mapping.row_records);
    const typename K::KernelFrame frame{K::View::of(mapping), {{plan.sweep, results}, params}};
    if constexpr (!Space::on_device) {
      K::run_on_host(frame, plan.blocks);
    } else {
#ifdef __CUDACC__
      static_assert(sizeof(frame) <= argument_limit_bytes,
                    "for_each passes Params as a kernel argument, which is limited to 32,764 "
                    "bytes; move large tables into an Array");
      launch(layoutbench_kernels::route_argument<K>, plan.blocks, K::threads, stream, frame);
#endif
    }
  }
}

}  // namespace detail

/// Runs the body of workload `W` on every record, on the tuned path for the buffer's layout. A
/// device buffer's kernel is queued in `stream`; a host buffer's runs on the calling thread.
template <class W, class Record, class Layout, class Space>
void for_each(Buffer<Record, Layout, Space>& buffer, const detail::ParamsOf<W>& params = {},
              Stream stream = nullptr) {
  static_assert(!detail::Returns<W>, "this body returns a value; pass an array for the results");
  detail::run_tuned<W>(buffer, params, nullptr, stream);
}

/// For a body that returns a value: `results` has room for one per record, in the buffer's memory.
template <class W, class Record, class Layout, class Space>
requires detail::Returns<W>
void for_each(Buffer<Record, Layout, Space>& buffer, const detail::ParamsOf<W>& params,
              detail::ResultOf<W>* results, Stream stream = nullptr) {
  detail::run_tuned<W>(buffer, params, results, stream);
}

}  // namespace layoutbench
