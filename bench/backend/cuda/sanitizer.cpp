// The library is loaded at run time and its headers are not needed, so a program builds and runs
// without it. What is declared here is the same in CUDA 12.1 and 13.0.

#include "bench/backend/cuda/sanitizer.hpp"

#include <layoutbench/layouts/error.hpp>
#include <utility>

// The build writes these: the patch as a fat binary, and where it found the library.
extern "C" const unsigned long long layoutbench_patch[];
extern "C" const char layoutbench_sanitizer_library[];

namespace layoutbench::detail {
namespace {

/// A `Sanitizer_CallbackDomain`, and an event in it.
using SanitizerEvent = std::pair<int, unsigned>;
constexpr SanitizerEvent module_loaded{3, 9};
constexpr SanitizerEvent module_unloads{3, 10};
constexpr SanitizerEvent launch_begins{5, 1};
constexpr SanitizerEvent graph_begins{10, 6};
constexpr int global_memory_access = 3;

/// The start of `Sanitizer_LaunchData`.
struct LaunchData {
  void* context;
  void* stream;
  void* stream_handle;
  void* module;
  void* function;
  const char* name;
  unsigned grid[3];
  unsigned block[3];
};

SharedLibrary open_sanitizer() {
  // A program may run on another machine than the one that built it.
  const SharedLibrary found_by_build(layoutbench_sanitizer_library);
  return found_by_build.loaded() ? found_by_build : SharedLibrary("libsanitizer-public.so");
}

}  // namespace

template <class... Arguments>
void Sanitizer::require(const char* function, Arguments... arguments) {
  if (refusal_.empty() && !library_.call(function, arguments...)) {
    refusal_ = std::string("NVIDIA's Sanitizer API refused ") + function +
               "; it does not work on every GPU, nor beside a profiler or debugger";
  }
}

Sanitizer::Sanitizer() : library_(open_sanitizer()) {
  if (!library_.loaded()) {
    throw Error(
        "libsanitizer-public.so was not found; put the CUDA Toolkit's compute-sanitizer folder on "
        "LD_LIBRARY_PATH");
  }
  void* subscriber = nullptr;
  require("sanitizerSubscribe", &subscriber, &on_event, static_cast<void*>(this));
  for (const auto& [domain, event] : {module_loaded, module_unloads, launch_begins, graph_begins}) {
    require("sanitizerEnableCallback", 1U, subscriber, domain, event);
  }
  if (!refusal_.empty()) {
    library_.call("sanitizerUnsubscribe", subscriber);
    throw Error(refusal_);
  }
}

void Sanitizer::patch(Module module) {
  if (!patches_) {
    unpatched_.push_back(module);
    return;
  }
  if (std::exchange(patched_context_, module.context) != module.context) {
    require("sanitizerAddPatches", static_cast<const void*>(layoutbench_patch), module.context);
  }
  require("sanitizerPatchInstructions", global_memory_access, module.module,
          "layoutbench_on_access");
  require("sanitizerPatchModule", module.module);
}

void Sanitizer::start_patching() {
  const std::scoped_lock lock(mutex_);
  patches_ = true;
  for (const Module module : std::exchange(unpatched_, {})) {
    patch(module);
  }
}

void Sanitizer::on_event(void* self, int domain, unsigned event, const void* data) {
  Sanitizer& api = *static_cast<Sanitizer*>(self);
  const std::scoped_lock lock(api.mutex_);
  if (SanitizerEvent{domain, event} == module_loaded) {
    api.patch(*static_cast<const Module*>(data));
  } else if (SanitizerEvent{domain, event} == module_unloads) {
    std::erase(api.unpatched_, *static_cast<const Module*>(data));
  } else if (SanitizerEvent{domain, event} == launch_begins) {
    const auto& launch = *static_cast<const LaunchData*>(data);
    const auto product = [](const unsigned(&sides)[3]) {
      return Index{sides[0]} * sides[1] * sides[2];
    };
    const void* const plan =
        api.listener_ == nullptr
            ? nullptr
            : (*api.listener_)({launch.function, launch.name == nullptr ? "" : launch.name,
                                product(launch.grid), product(launch.block)});
    if (api.patches_) {
      api.require("sanitizerSetCallbackData", launch.function, plan);
    }
  } else {
    api.saw_graph_ = true;
  }
}

void Sanitizer::watch(const std::function<void()>& work, const Listener& listener) {
  saw_graph_ = false;
  listener_ = &listener;
  try {
    work();
  } catch (...) {
    listener_ = nullptr;
    throw;
  }
  listener_ = nullptr;
  if (!refusal_.empty()) {
    throw Error(refusal_);
  }
  if (saw_graph_) {
    throw Error("the step launches a CUDA graph, whose kernels cannot be followed");
  }
}

}  // namespace layoutbench::detail
