#pragma once

#include <functional>
#include <layoutbench/layouts/detail/basics.hpp>
#include <mutex>
#include <string>

#include "bench/backend/cuda/shared_library.hpp"

namespace layoutbench::detail {

/// NVIDIA's Sanitizer API. It patches every module that is loaded from now on with
/// `patch/on_access.cu`, and must live until the process ends.
class Sanitizer {
 public:
  /// Gives the `RecordingPlan` of a launch, on the device, or null. It must not call CUDA.
  using Listener = std::function<const void*(const char* function, Index blocks, Index threads)>;

  /// Throws `Error` if the library is missing or refuses.
  Sanitizer();
  Sanitizer(const Sanitizer&) = delete;
  Sanitizer& operator=(const Sanitizer&) = delete;
  ~Sanitizer() = default;

  /// Tells the listener of each launch of `work`. Throws `Error` if one could not be patched.
  void watch(const std::function<void()>& work, const Listener& listener);

 private:
  static void on_event(void* self, int domain, unsigned event, const void* data);
  template <class... Arguments>
  void require(const char* function, Arguments... arguments);

  SharedLibrary library_;
  std::recursive_mutex mutex_;
  const Listener* listener_ = nullptr;
  const void* patched_context_ = nullptr;
  /// The first call that failed.
  std::string refusal_;
  bool saw_graph_ = false;
};

}  // namespace layoutbench::detail
