#pragma once

// Copies between host and device. The way depends on the host's side:
//   same layout, pinned      the regions as they are
//   same layout, pageable    the regions as they are, through the ring
//   plain array, pinned      in chunks into device scratch, converted there
//   anything else            in chunks through the ring, converted on the device
// A graph may be replayed at any time, so it gets no scratch: there the conversion kernel reads or
// writes pinned memory itself. That is a little slower, and also serves when all scratch is in use.

#include <layoutbench/layouts/detail/copy/device_copy.hpp>
#include <layoutbench/layouts/detail/copy/relay.hpp>
#include <layoutbench/layouts/detail/copy/ring.hpp>
#include <layoutbench/layouts/detail/copy/where.hpp>
#include <layoutbench/layouts/detail/copy/wire.hpp>

namespace layoutbench::detail {

/// Managed memory counts as the device's. Without a GPU, all memory is the host's.
inline Where find_memory(const void* memory) {
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, memory) != cudaSuccess) {
    cudaGetLastError();
    return Where::host;
  }
  if (attributes.type == cudaMemoryTypeHost) {
    return Where::pinned;
  }
  return attributes.type == cudaMemoryTypeUnregistered ? Where::host : Where::device;
}

inline Where find_memory(Where known, const Mapping& mapping) {
  return known == Where::unknown ? find_memory(mapping.regions[0].base) : known;
}

inline void queue_bytes(void* to, const void* from, Index bytes, Stream stream) {
  LAYOUTBENCH_DETAIL_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}

/// A template only so that a file which copies nothing compiles no kernel.
template <class = void>
class BusCopy {
 public:
  BusCopy(Window host, Window device, Index count, const Selection& selected, bool upwards)
      : host_(host), device_(device), count_(count), selected_(selected), upwards_(upwards) {}

  void run(Stream stream) const {
    const Mapping& host = host_.mapping;
    const Mapping& device = device_.mapping;
    const bool all_columns = selected_.size() == host.slots.size();
    const bool as_it_is = all_columns && count_ == host.count && host.same_layout(device);
    const bool pinned = find_memory(host.regions[0].base) == Where::pinned;
    if (as_it_is && pinned) {
      copy_regions(upwards_ ? host : device, upwards_ ? device : host, stream);
      return;
    }
    if (pinned && is_capturing(stream)) {
      convert_across_bus(stream);
    } else if (pinned && all_columns && host.is_plain()) {
      convert_pinned(stream);
    } else {
      wait_for(stream, "a copy of pageable memory");
      const PerDevice<Ring> ring{};
      if (as_it_is && same_pitch()) {
        pass_regions(*ring);
      } else {
        convert_through_slots(*ring);
      }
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

  void convert_across_bus(Stream stream) const {
    copy_on_device(upwards_ ? host_ : device_, upwards_ ? device_ : host_, count_, selected_,
                   stream);
  }

  void convert_pinned(Stream stream) const {
    const Mapping& host = host_.mapping;
    const Wire wire(host, count_, selected_, Relay::chunk_bytes);
    const PerDevice<Relays> relays{};
    for (Relay& relay : *relays) {
      if (relay.is_free_for(stream)) {
        relay.run(wire.chunks(), stream, [&](Index chunk, std::byte* scratch, Stream lane) {
          const Index first = host_.first + wire.first(chunk);
          queue_chunk(wire, chunk, host.regions[0].base + first * host.record.bytes, scratch, lane);
        });
        return;
      }
    }
    convert_across_bus(stream);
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

  void pass_regions(Ring& ring) const {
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

/// Any copy with the device on at least one side. A template for the same reason.
template <class = void>
void copy_with_device(Window from, bool from_device, Window to, bool to_device, Index count,
                      const Selection& selected, Stream stream) {
  if (from_device && to_device) {
    copy_on_device(from, to, count, selected, stream);
  } else {
    BusCopy<>(to_device ? from : to, to_device ? to : from, count, selected, to_device).run(stream);
  }
}

}  // namespace layoutbench::detail
