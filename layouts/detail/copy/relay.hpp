#pragma once

// Device memory and streams for copies of pinned structs, which the host does not wait for.

#include <layoutbench/layouts/detail/memory/cuda_memory.hpp>
#include <layoutbench/layouts/detail/memory/per_device.hpp>

namespace layoutbench::detail {

/// Two streams, each with device memory for a chunk, so that one converts while the other copies.
class Relay {
 public:
  static constexpr Index chunk_bytes = Index{16} << 20U;

  /// Whether work for `stream` would wait for nothing here but that of `stream` itself.
  [[nodiscard]] bool is_free_for(Stream stream) const {
    return scratch_.get() == nullptr || stream_id(stream) == last_stream_ ||
           (cudaStreamQuery(lanes_[0].get()) == cudaSuccess &&
            cudaStreamQuery(lanes_[1].get()) == cudaSuccess);
  }

  /// Calls `queue(chunk, scratch, lane)` for each chunk, and orders all that in `stream`.
  template <class Queue>
  void run(Index chunks, Stream stream, Queue queue) {
    if (scratch_.get() == nullptr) {
      lanes_[0] = make_stream();
      lanes_[1] = make_stream();
      marker_ = make_event();
      scratch_ = DeviceMemory::reserve(2 * chunk_bytes);
    }
    last_stream_ = stream_id(stream);
    order(stream, lanes_[0].get());
    order(stream, lanes_[1].get());
    for (Index chunk = 0; chunk < chunks; ++chunk) {
      queue(chunk, static_cast<std::byte*>(scratch_.get()) + chunk % 2 * chunk_bytes,
            lanes_[chunk % 2].get());
    }
    order(lanes_[0].get(), stream);
    order(lanes_[1].get(), stream);
  }

 private:
  void order(Stream first, Stream then) const {
    LAYOUTBENCH_DETAIL_CUDA(cudaEventRecord(marker_.get(), first));
    LAYOUTBENCH_DETAIL_CUDA(cudaStreamWaitEvent(then, marker_.get(), 0));
  }

  OwnedStream lanes_[2];
  OwnedEvent marker_;
  Allocation scratch_;
  unsigned long long last_stream_ = 0;
};

/// Enough for an upload and a download that run, and one of each that waits for a kernel.
using Relays = std::array<Relay, 4>;

}  // namespace layoutbench::detail
