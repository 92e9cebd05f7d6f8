#pragma once

#include <pthread.h>

#include <layoutbench/layouts/detail/memory/cuda_handles.hpp>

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
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    T value;
  };

  static Entry& find() {
    static auto* const all = new Entry[device_count()];
    return all[current_device()];
  }

  static pthread_mutex_t* locked(pthread_mutex_t& mutex) {
    pthread_mutex_lock(&mutex);
    return &mutex;
  }

  Entry& entry_ = find();
  Owned<pthread_mutex_t*, pthread_mutex_unlock> lock_{locked(entry_.mutex)};
  BesideCaptures beside_captures_;
};

}  // namespace layoutbench::detail
