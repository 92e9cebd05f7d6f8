#pragma once

// The staging memory for copies across the bus. One thread copies pageable memory at a fraction of
// the bus's rate, so several lanes each have a thread, a stream and two pinned slots: the thread
// works on one slot while the other is on the bus.

#include <future>
#include <layoutbench/layouts/detail/memory/bytes.hpp>
#include <layoutbench/layouts/detail/memory/cuda_memory.hpp>
#include <map>
#include <mutex>
#include <thread>

namespace layoutbench::detail {

inline constexpr Index ring_slot_bytes = Index{2} << 20U;
inline constexpr Index ring_max_lanes = 12;
inline constexpr Index ring_device_bytes = Index{64} << 20U;

class Ring {
 public:
  /// The ring of the current device, made on first use and kept: pinning memory takes far longer
  /// than copying it. Copies on one device take turns, since each already fills the bus.
  static std::pair<Ring&, std::unique_lock<std::mutex>> acquire() {
    static std::mutex mutex;
    static std::map<int, Ring> rings;
    std::unique_lock lookup(mutex);
    Ring& ring = rings[current_device()];
    lookup.unlock();
    return {ring, std::unique_lock(ring.mutex_)};
  }

  /// Sends `chunks` chunks: `pack(chunk, pinned)` fills a slot on a host thread, and
  /// `send(chunk, pinned, scratch, stream)` queues its way to the device. Returns when all is done.
  template <class Pack, class Send>
  void upload(Index chunks, Pack pack, Send send) {
    run_lanes(chunks, [&](Lane& lane, Index first, Index step) {
      for (Index chunk = first, turn = 0; chunk < chunks; chunk += step, turn ^= 1U) {
        LAYOUTBENCH_DETAIL_CUDA(cudaEventSynchronize(lane.done[turn].get()));
        pack(chunk, lane.slot(turn));
        send(chunk, lane.slot(turn), lane.scratch, lane.stream.get());
        LAYOUTBENCH_DETAIL_CUDA(cudaEventRecord(lane.done[turn].get(), lane.stream.get()));
      }
    });
  }

  /// The way back: `fetch` queues a chunk's way into a slot, and `unpack` empties the slot.
  template <class Fetch, class Unpack>
  void download(Index chunks, Fetch fetch, Unpack unpack) {
    run_lanes(chunks, [&](Lane& lane, Index first, Index step) {
      const auto start = [&](Index chunk, Index turn) {
        if (chunk < chunks) {
          fetch(chunk, lane.slot(turn), lane.scratch, lane.stream.get());
          LAYOUTBENCH_DETAIL_CUDA(cudaEventRecord(lane.done[turn].get(), lane.stream.get()));
        }
      };
      start(first, 0);
      for (Index chunk = first, turn = 0; chunk < chunks; chunk += step, turn ^= 1U) {
        start(chunk + step, turn ^ 1U);
        LAYOUTBENCH_DETAIL_CUDA(cudaEventSynchronize(lane.done[turn].get()));
        unpack(chunk, lane.slot(turn));
      }
    });
  }

  static constexpr Index half_bytes = ring_device_bytes / 2;

  /// For memory that is pinned already: `queue(chunk, scratch, stream)` runs on two streams in
  /// turn, each with half of the device memory, so that one converts while the other copies. The
  /// work is ordered in `stream`, and the host does not wait.
  template <class Queue>
  void alternate(Index chunks, Stream stream, Queue queue) {
    reserve(2, false);
    const auto order = [&](Stream first, Stream then) {
      LAYOUTBENCH_DETAIL_CUDA(cudaEventRecord(marker_.get(), first));
      LAYOUTBENCH_DETAIL_CUDA(cudaStreamWaitEvent(then, marker_.get(), 0));
    };
    order(stream, lanes_[0].stream.get());
    order(stream, lanes_[1].stream.get());
    for (Index chunk = 0; chunk < chunks; ++chunk) {
      queue(chunk, scratch_.data() + chunk % 2 * half_bytes, lanes_[chunk % 2].stream.get());
    }
    order(lanes_[0].stream.get(), stream);
    order(lanes_[1].stream.get(), stream);
  }

 private:
  struct Lane {
    OwnedStream stream = make_stream();
    OwnedEvent done[2] = {make_event(), make_event()};
    std::byte* scratch = nullptr;
    Bytes pinned;

    [[nodiscard]] std::byte* slot(Index turn) const {
      return pinned.data() + turn * ring_slot_bytes;
    }
  };

  void reserve(Index lanes, bool with_slots) {
    if (!marker_) {
      scratch_ = Bytes(ring_device_bytes, DeviceMemory{});
      marker_ = make_event();
    }
    lanes_.resize(std::max<Index>(lanes_.size(), lanes));
    for (Index l = 0; with_slots && l < lanes; ++l) {
      lanes_[l].scratch = scratch_.data() + l * ring_slot_bytes;
      if (lanes_[l].pinned.size() != 2 * ring_slot_bytes) {
        lanes_[l].pinned = Bytes(2 * ring_slot_bytes, PinnedMemory{});
      }
    }
  }

  void drain() {
    for (const Lane& lane : lanes_) {
      LAYOUTBENCH_DETAIL_CUDA(cudaStreamSynchronize(lane.stream.get()));
    }
  }

  template <class Work>
  void run_lanes(Index chunks, Work work) {
    const Index cores = std::max(1U, std::thread::hardware_concurrency());
    const Index lanes = std::min({chunks, cores, ring_max_lanes});
    reserve(lanes, true);
    drain();  // an `alternate` may still be using the device memory
    const int device = current_device();
    std::vector<std::future<void>> helpers;
    for (Index l = 1; l < lanes; ++l) {
      helpers.push_back(std::async(std::launch::async, [&, l] {
        LAYOUTBENCH_DETAIL_CUDA(cudaSetDevice(device));
        work(lanes_[l], l, lanes);
      }));
    }
    work(lanes_[0], 0, lanes);
    for (auto& helper : helpers) {
      helper.get();
    }
    drain();
  }

  std::mutex mutex_;
  Bytes scratch_;
  OwnedEvent marker_;
  std::vector<Lane> lanes_;
};

}  // namespace layoutbench::detail
