#pragma once

// Calls a program's `step` with the views of one assignment, and with its last argument.

#include <layoutbench/bench/describe/program_types.hpp>
#include <layoutbench/bench/model/variant.hpp>
#include <layoutbench/kernels/on.hpp>

namespace layoutbench::detail {

#ifdef __CUDACC__
inline constexpr bool file_is_cuda = true;

/// `on.stream` on the host backend. A step that uses it would hand host memory to the GPU.
struct NoStream {
  NoStream(Stream /*none*/) {}  // NOLINT(google-explicit-constructor)
  operator Stream() const {     // NOLINT(google-explicit-constructor)
    throw Unsupported("the step uses on.stream, which needs a GPU");
  }
};

using HostStream = NoStream;
#else
inline constexpr bool file_is_cuda = false;
using HostStream = Stream;
#endif

/// The `on` of a benchmark: the one that ships, with a watcher.
template <class Shipped, class StreamType = Stream>
struct Watched {
  StreamType stream;
  Shipped shipped;
  LaunchWatcher* watcher;

  static Watched in(const LaunchCall& call) { return {call.stream, {call.stream}, call.watcher}; }

  template <class Body, class... Arguments>
  void for_each(Index count, const Body& body, const Arguments&... arguments) const {
    before(typeid(Body));
    shipped.for_each(count, body, arguments...);
    after();
  }

#ifdef __CUDACC__
  using Extent = dim3;
#else
  using Extent = Index;
#endif

  template <class Body, class... Arguments>
  void launch(Extent blocks, Extent threads, Index shared_bytes, const Body& body,
              const Arguments&... arguments) const {
    before(typeid(Body));
    shipped.launch(blocks, threads, shared_bytes, body, arguments...);
    after();
  }

 private:
  void before(const std::type_info& body) const {
    if (watcher != nullptr) {
      watcher->before(body);
    }
  }

  void after() const {
    if (watcher != nullptr) {
      watcher->after();
    }
  }
};

template <class Program, class Last, class... Views, std::size_t... Position>
void call_step(const LaunchCall& call, const Last& last,
               std::index_sequence<Position...> /*each*/) {
  static_cast<const Program*>(call.parameters)
      ->step(pass_collection(call.collections[Position], Tag<Views>{})..., last);
}

/// `Last` is `Stream`, or a `Watched`.
template <class Program, class Last, class... Views>
void run_step(const LaunchCall& call) {
  constexpr std::index_sequence_for<Views...> each;
  if constexpr (std::is_same_v<Last, Stream>) {
    call_step<Program, Last, Views...>(call, call.stream, each);
  } else {
    call_step<Program, Last, Views...>(call, Last::in(call), each);
  }
}

/// Converts to nothing, so only a step whose last parameter is `auto` takes it.
struct AnyOn {};

template <class Program, class Last, class... Views>
concept StepTakes = requires(const Program& program, const Last& last) {
  program.step(std::declval<Views>()..., last);
};

}  // namespace layoutbench::detail
