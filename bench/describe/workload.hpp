#pragma once

// Crosses a workload with the layouts, routes and paths, and erases the types of the result.

#include <layoutbench/bench/describe/data.hpp>
#include <layoutbench/bench/describe/reference.hpp>
#include <layoutbench/bench/describe/sharing.hpp>
#ifdef __CUDACC__
#include <layoutbench/all_routes.hpp>
#endif

namespace layoutbench::detail {

#ifndef __CUDACC__
using AllRoutes = TypeList<>;
#endif

/// The scripts leave out the host's kernels and steps where they will measure a GPU. That saves a
/// quarter of the time to compile.
#if defined(__CUDACC__) && defined(LAYOUTBENCH_DETAIL_GPU_ONLY)
inline constexpr bool with_host_code = false;
#else
inline constexpr bool with_host_code = true;
#endif

template <class View>
void write_view(const Mapping& mapping, std::byte* frame) {
  const View view = View::of(mapping);
  std::memcpy(frame, &view, sizeof(view));
}

template <class K>
void run_frame_on_host(const std::byte* frame, Index blocks) {
  K::run_on_host(*reinterpret_cast<const typename K::KernelFrame*>(frame), blocks);
}

template <class W, class Layout, class Path, class Layouts, class... Routes>
__attribute__((cold)) void add_kernels(LayoutInfo& layout, TypeList<Routes...> /*routes*/) {
  if constexpr (sizeof...(Routes) > 0) {
    using K = decltype(untag(serving_kernel<W, Layout, Path, true, Layouts>()));
    static_assert((RouteOf<Routes, K> && ...));
    (layout.add({Routes::info, Path::name, K::Loop::geometry, Routes::template code<K>(), nullptr}),
     ...);
  }
  if constexpr (with_host_code && !DeviceOnly<W>) {
    using K = decltype(untag(serving_kernel<W, Layout, Path, false, Layouts>()));
    layout.add({{"argument", true, true},
                Path::name,
                K::Loop::geometry,
                {nullptr, open_channel<Channel>},
                run_frame_on_host<K>});
  }
}

/// The members that make data and parameters.
template <class W>
void describe_inputs(WorkloadInfo& info) {
  using Params = ParamsOf<W>;
  info.has_params = TakesParams<W>;
  info.params_bytes = sizeof(Params);
  info.prepare = [](std::byte* memory, [[maybe_unused]] Setup& setup) {
    [[maybe_unused]] auto* const params = new (memory) Params{};
    if constexpr (requires { &W::prepare; }) {
      W::prepare(*params, setup);
    }
  };
  if constexpr (requires { &W::init; }) {
    info.init = [](std::byte* record, const Place& place, Random& random) {
      W::init(*reinterpret_cast<RecordOf<W>*>(record), place, random);
    };
  }
  if constexpr (OnGrid<W>) {
    info.width = []([[maybe_unused]] const Setup& setup) -> Index {
      static_cast<void>(W::grid);  // nvcc takes a member that only a concept reads for unused
      if constexpr (requires { &W::width; }) {
        return W::width(setup);
      } else {
        return 4096;
      }
    };
  }
}

/// The members that say what to measure and how to judge it, in a workload or a program.
template <class W>
void describe_selection(WorkloadInfo& info) {
  if constexpr (requires { W::tolerance; }) {
    info.tolerance = W::tolerance;
  }
  if constexpr (requires { &W::axes; }) {
    info.axes = W::axes();
  }
  if constexpr (requires { &W::sizes; }) {
    info.sizes = W::sizes();
  }
  if constexpr (requires { W::max_records; }) {
    info.max_records = W::max_records;
  }
}

template <class W>
void describe_options(WorkloadInfo& info) {
  describe_selection<W>(info);
  if constexpr (requires { W::useful_bytes; }) {
    info.useful_bytes_per_record = W::useful_bytes;
  }
  if constexpr (requires { W::brief; }) {
    info.brief = W::brief;
  }
  if constexpr (requires { &W::twins; }) {
    for (const Twin<ParamsOf<W>>& twin : W::twins()) {
      const auto launch = [twin](const TwinData& data, const std::byte* params, Stream stream) {
        twin.launch(data, *reinterpret_cast<const ParamsOf<W>*>(params), stream);
      };
      info.twins.push_back({twin.layout, twin.path, launch, twin.kernel, twin.threads});
    }
  }
}

template <class W, class Hot = Touched<W>, class Layouts = LayoutsOf<W>, class Routes = AllRoutes,
          class... Paths>
__attribute__((cold)) WorkloadInfo describe_workload(const char* name,
                                                     TypeList<Paths...> /*paths*/) {
  using Record = RecordOf<W>;
  using Measured = AppliedList<Layouts, Hot>;
  const auto add_code = []<class Layout>(Tag<Layout>, LayoutInfo& layout) {
    using View = typename Layout::template View<Record>;
    layout.write_view = write_view<View>;
    layout.frame = frame_info<View, ParamsOf<W>>();
    (add_kernels<W, Layout, Paths, Measured>(layout, Routes{}), ...);
  };
  WorkloadInfo info = describe_data<Record>(name, add_code, Measured{});
  info.kernel_type = type_spelling(typeid(W));
  info.reads = selection<Record, ReadsOf<W>>();
  info.updates = selection<Record, UpdatesOf<W>>();
  info.writes = selection<Record, WritesOf<W>>();
  if constexpr (Returns<W>) {
    info.result = record_info<ResultOf<W>>();
    info.result_lanes = lanes_of<ResultOf<W>>();
    info.result_type = type_spelling(typeid(ResultOf<W>));
  }
  info.pairwise = Pairwise<W>;
  info.reads_around = ReadsAround<W>;
  info.copies_arrays = CopiesArrays<W>;
  info.grid_columns = visited_columns<W>();
  describe_reference<W>(info);
  describe_inputs<W>(info);
  describe_options<W>(info);
  return info;
}

using AllPaths = TypeList<Scalar, Tuned>;

}  // namespace layoutbench::detail
