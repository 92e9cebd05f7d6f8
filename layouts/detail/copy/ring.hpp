#pragma once

// The staging memory for copies across the bus. One thread copies pageable memory at a fraction of
// the bus's rate, so several lanes each have a thread, a stream and two pinned slots: the thread
// works on one slot while the other is on the bus.

#include <layoutbench/layouts/detail/copy/threads.hpp>
#include <layoutbench/layouts/detail/memory/bytes.hpp>
#include <layoutbench/layouts/detail/memory/cuda_memory.hpp>

namespace layoutbench::detail {

inline constexpr Index ring_slot_bytes = Index{2} << 20U;
inline constexpr Index ring_max_lanes = 12;

/// Each device has one, since pinning memory takes far longer than copying it. Copies take turns at
/// it, as each already fills the bus; none comes here before its own stream is idle.
class Ring {
 public:
  /// Sends `chunks` chunks: `pack(chunk, pinned)` fills a slot on a host thread, and
  /// `send(chunk, pinned, scratch, stream)` queues its way to the device. Returns when all is done.
  template <class Pack, class Send>
  void upload(Index chunks, Pack pack, Send send) {
    run_lanes(chunks, [&](Lane& lane, Index first, Index step) {
      for (Index chunk = first, turn = 0; chunk < chunks; chunk += step, turn ^= 1U) {
        LAYOUTBENCH_DETAIL_CUDA(cudaEventSynchronize(lane.done[turn].get()));
        pack(chunk, lane.slot(turn));
        send(chunk, lane.slot(turn), lane.scratch(), lane.stream.get());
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
          fetch(chunk, lane.slot(turn), lane.scratch(), lane.stream.get());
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

 private:
  struct Lane {
    OwnedStream stream = make_stream();
    OwnedEvent done[2] = {make_event(), make_event()};
    Allocation on_device = DeviceMemory::reserve(ring_slot_bytes);
    Bytes pinned{2 * ring_slot_bytes, PinnedMemory{}};

    [[nodiscard]] std::byte* scratch() const { return static_cast<std::byte*>(on_device.get()); }
    [[nodiscard]] std::byte* slot(Index turn) const {
      return pinned.data() + turn * ring_slot_bytes;
    }
  };

  template <class Work>
  void run_lanes(Index chunks, Work work) {
    const Index lanes = std::min(chunks, std::min(allowed_cores(), ring_max_lanes));
    lanes_.resize(std::max<Index>(lanes_.size(), lanes));
    run_in_threads(lanes, [&, device = current_device()](Index l) {
      const BesideCaptures beside_captures;
      LAYOUTBENCH_DETAIL_CUDA(cudaSetDevice(device));
      work(lanes_[l], l, lanes);
      LAYOUTBENCH_DETAIL_CUDA(cudaStreamSynchronize(lanes_[l].stream.get()));
    });
  }

  std::vector<Lane> lanes_;
};

}  // namespace layoutbench::detail
