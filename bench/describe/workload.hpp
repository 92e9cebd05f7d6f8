#pragma once

// Crosses a workload with the layouts, routes and paths, and erases the types of the result.

#include <layoutbench/bench/describe/data.hpp>
#include <layoutbench/bench/describe/reference.hpp>
#include <layoutbench/bench/describe/sharing.hpp>
#include <layoutbench/bench/describe/subjects.hpp>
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

inline constexpr Index default_grid_width = 4096;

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
__attribute__((cold)) void add_kernels([[maybe_unused]] Subject& subject,
                                       [[maybe_unused]] Index layout,
                                       TypeList<Routes...> /*routes*/) {
  using View = typename Layout::template View<RecordOf<W>>;
  [[maybe_unused]] constexpr FrameInfo frame = frame_info<View, ParamsOf<W>>();
  if constexpr (sizeof...(Routes) > 0) {
    using K = decltype(untag(serving_kernel<W, Layout, Path, true, Layouts>()));
    static_assert((RouteOf<Routes, K> && ...));
    (add_kernel(subject, layout, Path::name,
                {Routes::info, K::Loop::geometry, Routes::template code<K>(), frame,
                 write_view<View>, nullptr}),
     ...);
  }
  if constexpr (with_host_code && !DeviceOnly<W>) {
    using K = decltype(untag(serving_kernel<W, Layout, Path, false, Layouts>()));
    add_kernel(subject, layout, Path::name,
               {{main_route, true, true},
                K::Loop::geometry,
                {nullptr, open_channel<Channel>},
                frame,
                write_view<View>,
                run_frame_on_host<K>});
  }
}

template <class W, class Layout, class Layouts, class Routes, class... Paths>
void add_paths([[maybe_unused]] Subject& subject, [[maybe_unused]] Index layout) {
  (add_kernels<W, Layout, Paths, Layouts>(subject, layout, Routes{}), ...);
}

template <class W, class Routes, class... Paths, class... Each>
void add_all_kernels(Subject& subject, TypeList<Each...> /*layouts*/) {
  Index layout = 0;
  (add_paths<W, Each, TypeList<Each...>, Routes, Paths...>(subject, layout++), ...);
  add_missing_kernels(subject);
}

template <class W>
Filled prepare_params([[maybe_unused]] Setup& setup) {
  const auto params = std::make_shared<ParamsOf<W>>();
  if constexpr (requires { &W::prepare; }) {
    W::prepare(*params, setup);
  }
  return {params};
}

/// The members that make data and parameters.
template <class W>
void describe_inputs(Subject& subject) {
  subject.parameter_bytes = sizeof(ParamsOf<W>);
  subject.fill = prepare_params<W>;
  if constexpr (requires { &W::init; }) {
    subject.init = [](std::byte* record, const Place& place, Random& random) {
      W::init(*reinterpret_cast<RecordOf<W>*>(record), place, random);
    };
  }
  if constexpr (OnGrid<W>) {
    subject.width = []([[maybe_unused]] const Setup& setup) -> Index {
      static_cast<void>(W::grid);  // nvcc takes a member that only a concept reads for unused
      if constexpr (requires { &W::width; }) {
        return W::width(setup);
      } else {
        return default_grid_width;
      }
    };
  }
}

/// The members that say what to measure and how to judge it, in a workload or a program.
template <class W>
void describe_selection(Subject& subject) {
  if constexpr (requires { W::tolerance; }) {
    subject.tolerance = W::tolerance;
  }
  if constexpr (requires { &W::axes; }) {
    subject.axes = W::axes();
  }
  if constexpr (requires { &W::sizes; }) {
    subject.sizes = W::sizes();
  }
  if constexpr (requires { W::max_records; }) {
    subject.max_records = W::max_records;
  }
}

/// What to do with a twin whose layout is not among those compiled.
enum class UnmatchedTwins { refuse, leave_out };

template <class W>
void add_twins([[maybe_unused]] Subject& subject, [[maybe_unused]] UnmatchedTwins unmatched) {
  if constexpr (requires { &W::twins; }) {
    for (const Twin<ParamsOf<W>>& twin : W::twins()) {
      const auto run = [twin](const LaunchCall& call) {
        TwinData data = call.twin_data[0];
        data.results = Returns<W> ? call.collections[1].regions[0].base : nullptr;
        twin.launch(data, *static_cast<const ParamsOf<W>*>(call.parameters), call.stream);
      };
      if (unmatched == UnmatchedTwins::refuse || subject.records[0]->position_of(twin.layout)) {
        add_body_twin(subject, twin.layout, twin.path, run, twin.kernel, twin.threads);
      }
    }
  }
}

template <class W>
std::shared_ptr<RecordType> describe_result() {
  if constexpr (Returns<W>) {
    return describe_type(typeid(ResultOf<W>), record_info<ResultOf<W>>(), lanes_of<ResultOf<W>>());
  } else {
    return nullptr;
  }
}

template <class W, class Hot = Touched<W>, class Layouts = LayoutsOf<W>, class Routes = AllRoutes,
          class... Paths>
__attribute__((cold)) Subject describe_workload(const char* name, TypeList<Paths...> /*paths*/,
                                                UnmatchedTwins unmatched = UnmatchedTwins::refuse) {
  using Record = RecordOf<W>;
  using Measured = AppliedList<Layouts, Hot>;
  Subject subject = body_subject(
      name, {type_spelling(typeid(W)), TakesParams<W>}, describe_record<Record>(Measured{}),
      {selection<Record, ReadsOf<W>>(), selection<Record, UpdatesOf<W>>(),
       selection<Record, WritesOf<W>>()},
      describe_result<W>(), describe_function<W>());
  add_all_kernels<W, Routes, Paths...>(subject, Measured{});
  add_twins<W>(subject, unmatched);
  describe_inputs<W>(subject);
  describe_selection<W>(subject);
  if constexpr (requires { W::brief; }) {
    subject.coverage = W::brief ? Coverage::brief : Coverage::all;
  }
  return subject;
}

using AllPaths = TypeList<Scalar, Tuned>;

}  // namespace layoutbench::detail
