#pragma once

// Copies between host and device. The way depends on the host's side:
//   same layout, pinned      the regions as they are
//   same layout, pageable    the regions as they are, through the ring
//   plain array, pinned      in chunks into device scratch, converted there
//   anything else            in chunks through the ring, converted on the device

#include <layoutbench/layouts/detail/copy/device_copy.hpp>
#include <layoutbench/layouts/detail/copy/ring.hpp>
#include <layoutbench/layouts/detail/copy/wire.hpp>

namespace layoutbench::detail {

inline bool is_pinned(const void* memory) {
  cudaPointerAttributes attributes{};
  LAYOUTBENCH_DETAIL_CUDA(cudaPointerGetAttributes(&attributes, memory));
  return attributes.type == cudaMemoryTypeHost;
}

inline void queue_bytes(void* to, const void* from, Index bytes, Stream stream) {
  LAYOUTBENCH_DETAIL_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}

class BusCopy {
 public:
  BusCopy(Window host, Window device, Index count, const Selection& selected, bool upwards)
      : host_(host), device_(device), count_(count), selected_(selected), upwards_(upwards) {}

  void run(Stream stream) const {
    const Mapping& host = host_.mapping;
    const Mapping& device = device_.mapping;
    const bool all_columns = selected_.size() == host.slots.size();
    const bool as_it_is = all_columns && count_ == host.count && host.same_layout(device);
    const bool pinned = is_pinned(host.regions[0].base);
    if (as_it_is && pinned) {
      copy_regions(upwards_ ? host : device, upwards_ ? device : host, stream);
      return;
    }
    const bool queued = pinned && all_columns && host.is_plain();
    if (!queued) {
      // Host threads are about to touch the data, so what is ahead in the stream must be done.
      LAYOUTBENCH_DETAIL_CUDA(cudaStreamSynchronize(stream));
    }
    const auto [ring, turn] = Ring::acquire();
    if (queued) {
      convert_pinned(ring, stream);
    } else if (as_it_is && same_pitch()) {
      relay_regions(ring);
    } else {
      convert_through_slots(ring);
    }
  }

 private:
  [[nodiscard]] bool same_pitch() const {
    return std::equal(
        host_.mapping.regions.begin(), host_.mapping.regions.end(), device_.mapping.regions.begin(),
        [](const Region& a, const Region& b) { return a.pitch_bytes == b.pitch_bytes; });
  }

  /// Queues one chunk's way between pinned memory and the device's layout.
  void queue_chunk(const Wire& wire, Index chunk, std::byte* pinned, std::byte* scratch,
                   Stream stream) const {
    const Mapping staged = wire.at(scratch);
    const Window placed{device_.mapping, device_.first + wire.first(chunk)};
    if (upwards_) {
      queue_bytes(scratch, pinned, wire.bytes(chunk), stream);
      copy_on_device({staged}, placed, wire.records(chunk), selected_, stream);
    } else {
      copy_on_device(placed, {staged}, wire.records(chunk), selected_, stream);
      queue_bytes(pinned, scratch, wire.bytes(chunk), stream);
    }
  }

  void convert_pinned(Ring& ring, Stream stream) const {
    const Mapping& host = host_.mapping;
    const Wire wire(host, count_, selected_, Ring::half_bytes);
    ring.alternate(wire.chunks(), stream, [&](Index chunk, std::byte* scratch, Stream lane) {
      const Index first = host_.first + wire.first(chunk);
      queue_chunk(wire, chunk, host.regions[0].base + first * host.record.bytes, scratch, lane);
    });
  }

  void convert_through_slots(Ring& ring) const {
    const Wire wire(host_.mapping, count_, selected_, ring_slot_bytes);
    const auto on_device = [&](Index chunk, std::byte* slot, std::byte* scratch, Stream lane) {
      queue_chunk(wire, chunk, slot, scratch, lane);
    };
    const auto on_host = [&](Index chunk, std::byte* slot) {
      const Mapping packed = wire.at(slot);
      const Window placed{host_.mapping, host_.first + wire.first(chunk)};
      copy_on_host(upwards_ ? placed : Window{packed}, upwards_ ? Window{packed} : placed,
                   wire.records(chunk), selected_);
    };
    through(ring, wire.chunks(), on_host, on_device);
  }

  void relay_regions(Ring& ring) const {
    struct Piece {
      std::byte* host;
      std::byte* device;
      Index bytes;
    };
    std::vector<Piece> pieces;
    for (Index r = 0; r < host_.mapping.regions.size(); ++r) {
      const Region& region = host_.mapping.regions[r];
      for (Index offset = 0; offset < region.span_bytes(); offset += ring_slot_bytes) {
        pieces.push_back({region.base + offset, device_.mapping.regions[r].base + offset,
                          std::min(ring_slot_bytes, region.span_bytes() - offset)});
      }
    }
    const auto on_host = [&](Index p, std::byte* slot) {
      const Piece& piece = pieces[p];
      std::memcpy(upwards_ ? slot : piece.host, upwards_ ? piece.host : slot, piece.bytes);
    };
    const auto on_device = [&](Index p, std::byte* slot, std::byte* /*scratch*/, Stream lane) {
      const Piece& piece = pieces[p];
      queue_bytes(upwards_ ? piece.device : slot, upwards_ ? slot : piece.device, piece.bytes,
                  lane);
    };
    through(ring, pieces.size(), on_host, on_device);
  }

  template <class OnHost, class OnDevice>
  void through(Ring& ring, Index chunks, OnHost on_host, OnDevice on_device) const {
    if (upwards_) {
      ring.upload(chunks, on_host, on_device);
    } else {
      ring.download(chunks, on_device, on_host);
    }
  }

  Window host_;
  Window device_;
  Index count_;
  const Selection& selected_;
  bool upwards_;
};

/// Any copy with the device on at least one side.
inline void copy_with_device(Window from, bool from_device, Window to, bool to_device, Index count,
                             const Selection& selected, Stream stream) {
  if (from_device && to_device) {
    copy_on_device(from, to, count, selected, stream);
  } else {
    BusCopy(to_device ? from : to, to_device ? to : from, count, selected, to_device).run(stream);
  }
}

}  // namespace layoutbench::detail
