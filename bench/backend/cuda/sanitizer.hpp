#pragma once

#include <functional>
#include <layoutbench/layouts/detail/basics.hpp>
#include <mutex>
#include <string>
#include <vector>

#include "bench/backend/cuda/shared_library.hpp"

namespace layoutbench::detail {

/// NVIDIA's Sanitizer API. It must live until the process ends.
class Sanitizer {
 public:
  struct Launch {
    /// A `CUfunction`.
    void* function;
    std::string name;
    Index blocks;
    Index threads;
  };

  /// Gives the `RecordingPlan` of a launch, on the device, or null. It must not call CUDA.
  using Listener = std::function<const void*(const Launch&)>;

  /// Throws `Error` if the library is missing or refuses.
  Sanitizer();
  Sanitizer(const Sanitizer&) = delete;
  Sanitizer& operator=(const Sanitizer&) = delete;
  ~Sanitizer() = default;

  /// Patches every module, now and whenever one is loaded, with `patch/on_access.cu`.
  void start_patching();
  /// Tells the listener of each launch of `work`. Throws `Error` if one could not be patched.
  void watch(const std::function<void()>& work, const Listener& listener);

 private:
  /// The start of `Sanitizer_ResourceModuleData`.
  struct Module {
    void* context;
    void* module;

    bool operator==(const Module&) const = default;
  };

  static void on_event(void* self, int domain, unsigned event, const void* data);
  void patch(Module module);
  template <class... Arguments>
  void require(const char* function, Arguments... arguments);

  SharedLibrary library_;
  std::recursive_mutex mutex_;
  const Listener* listener_ = nullptr;
  bool patches_ = false;
  std::vector<Module> unpatched_;
  const void* patched_context_ = nullptr;
  /// The first call that failed.
  std::string refusal_;
  bool saw_graph_ = false;
};

}  // namespace layoutbench::detail
