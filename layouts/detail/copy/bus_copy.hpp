#pragma once

// Copies between host and device. The way depends on the host's side:
//   same layout, pinned      the regions as they are
//   same layout, pageable    the regions as they are, through the ring
//   plain array, pinned      in chunks into device scratch, converted there
//   anything else            in chunks through the ring, converted on the device

#include <layoutbench/layouts/detail/copy/device_copy.hpp>
#include <layoutbench/layouts/detail/copy/ring.hpp>

namespace layoutbench::detail {

inline bool is_pinned(const void* memory) {
  cudaPointerAttributes attributes{};
  LAYOUTBENCH_DETAIL_CUDA(cudaPointerGetAttributes(&attributes, memory));
  return attributes.type == cudaMemoryTypeHost;
}

inline void queue_bytes(void* to, const void* from, Index bytes, Stream stream) {
  LAYOUTBENCH_DETAIL_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}

/// How records are cut into chunks, and the form in which a chunk crosses the bus: as structs if
/// that is how the host has them, and otherwise as an array for each selected column.
class Wire {
 public:
  Wire(const Mapping& host, Index count, const Selection& selected, Index chunk_bytes)
      : count_(count), plain_(host.is_plain() && selected.size() == host.slots.size()) {
    for (const Index column : selected) {
      record_bytes_ += host.record.columns[column].bytes;
    }
    record_bytes_ = plain_ ? host.record.bytes : record_bytes_;
    if (record_bytes_ * convert_min_records > chunk_bytes) {
      throw TooLarge("a record of " + std::to_string(record_bytes_) +
                     " bytes passes the limit of " +
                     std::to_string(chunk_bytes / convert_min_records) + " for this copy");
    }
    // Whole tiles of the conversion kernel, where that many fit.
    const Index fitting = chunk_bytes / record_bytes_;
    const Index unit = std::min<Index>(std::bit_floor(fitting), 4096);
    chunk_records_ = std::min(fitting / unit * unit, round_up(count, convert_min_records));
    form_ = plain_ ? struct_mapping(host.record, chunk_records_, record_bytes_)
                   : column_mapping(host.record, chunk_records_, chunk_records_, chunk_records_);
    if (!plain_) {
      Index offset_bytes = 0;
      for (const Index column : selected) {
        form_.planes[column].offset_bytes = offset_bytes;
        offset_bytes += chunk_records_ * form_.planes[column].stride_bytes;
      }
    }
  }

  [[nodiscard]] Index chunks() const { return divide_up(count_, chunk_records_); }
  [[nodiscard]] Index first(Index chunk) const { return chunk * chunk_records_; }
  [[nodiscard]] Index records(Index chunk) const {
    return std::min(chunk_records_, count_ - first(chunk));
  }
  [[nodiscard]] Index bytes(Index chunk) const {
    return (plain_ ? records(chunk) : chunk_records_) * record_bytes_;
  }
  [[nodiscard]] Mapping at(const std::byte* memory) const { return placed_at(form_, memory); }

 private:
  Index count_;
  bool plain_;
  Index record_bytes_ = 0;
  Index chunk_records_ = 0;
  Mapping form_;
};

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
