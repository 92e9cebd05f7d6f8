#pragma once

#include <layoutbench/layouts/detail/memory/bytes.hpp>
#include <layoutbench/layouts/detail/memory/cuda_handles.hpp>

#include "bench/backend/backend.hpp"

namespace layoutbench::detail {

/// Times queued work between two events. The work waits behind a gate kernel until all of it is
/// queued, so that the time holds none of the host's delay in launching it.
class Timer {
 public:
  /// With `plain` there is neither gate nor flush.
  Timer(Stream stream, Index l2_bytes, bool plain);

  [[nodiscard]] double time(const Work& work, Cache cache);
  /// Whether the gate had to be given up.
  [[nodiscard]] bool ungated() const { return timeouts_ >= most_timeouts; }
  void trust_gate() { timeouts_ = 0; }

 private:
  static constexpr int most_timeouts = 3;

  Stream stream_;
  bool plain_;
  Bytes flush_;
  Bytes gate_;
  OwnedEvent start_ = make_event(cudaEventDefault);
  OwnedEvent stop_ = make_event(cudaEventDefault);
  int timeouts_ = 0;
};

}  // namespace layoutbench::detail
