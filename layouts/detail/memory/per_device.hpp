#pragma once

#include <layoutbench/layouts/detail/memory/cuda_handles.hpp>
#include <map>
#include <mutex>

namespace layoutbench::detail {

/// The one `T` of the current device, locked while this lives. It is made on first use and never
/// destroyed: at exit CUDA may be gone already, or a static destructor may still copy.
template <class T>
class PerDevice {
 public:
  T& operator*() const { return entry_.value; }
  T* operator->() const { return &entry_.value; }

 private:
  struct Entry {
    std::mutex mutex;
    T value;
  };

  static Entry& find() {
    static std::mutex mutex;
    static auto& all = *new std::map<int, Entry>;
    const std::lock_guard lock(mutex);
    return all[current_device()];
  }

  Entry& entry_ = find();
  std::lock_guard<std::mutex> lock_{entry_.mutex};
  BesideCaptures beside_captures_;
};

}  // namespace layoutbench::detail
