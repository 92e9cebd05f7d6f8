#include "bench/traffic/part.hpp"

#include <algorithm>
#include <layoutbench/layouts/detail/memory/storage.hpp>

#include "bench/traffic/caches.hpp"

namespace layoutbench::detail {

Part::Part(Index collection, const Placement& placement, Index first_plane)
    : collection_(collection),
      placement_(&placement),
      mapping_(&placement.mapping),
      first_plane_(first_plane),
      end_plane_(first_plane + 1) {
  const Plane& plane = mapping_->planes[first_plane];
  origin_bytes_ = plane.offset_bytes / line_bytes * line_bytes;
  pitch_bytes_ = mapping_->rows() > 1 ? host_pitch_bytes(mapping_->regions[plane.region]) : 0;
}

std::vector<Part> Part::split(Index collection, const Placement& placement) {
  std::vector<Part> parts;
  const std::vector<Plane>& planes = placement.mapping.planes;
  for (Index p = 0; p < planes.size(); ++p) {
    if (p > 0 && planes[p].region == planes[p - 1].region &&
        (planes[p].offset_bytes | parts.back().pitch_bytes_) % line_bytes != 0) {
      ++parts.back().end_plane_;
    } else {
      parts.push_back({collection, placement, p});
    }
  }
  return parts;
}

Placement::Joining Part::joining(Index plane) const {
  return plane < placement_->joinings.size() ? placement_->joinings[plane] : Placement::Joining{};
}

std::vector<Index> Part::key() const {
  // Where rows lie whole lines apart, it does not matter how many.
  std::vector<Index> key{collection_, mapping_->row_records, pitch_bytes_ % line_bytes,
                         pitch_bytes_ % line_bytes == 0 ? 0 : pitch_bytes_};
  for (Index c = 0; c < mapping_->slots.size(); ++c) {
    if (holds(c)) {
      const Slot& slot = mapping_->slots[c];
      const Plane& plane = mapping_->planes[slot.plane];
      key.insert(key.end(),
                 {c, slot.offset_bytes, plane.offset_bytes - origin_bytes_, plane.stride_bytes,
                  joining(slot.plane).word_bytes, joining(slot.plane).spare_bytes});
    }
  }
  return key;
}

Index Part::element_address(const Plane& plane, Index record) const {
  const Index row = pitch_bytes_ == 0 ? 0 : record / mapping_->row_records;
  return plane.offset_bytes - origin_bytes_ + row * pitch_bytes_ +
         (record - row * mapping_->row_records) * plane.stride_bytes;
}

void Part::join(std::vector<Moved>& moved) const {
  const auto plane_of = [&](const Moved& each) { return mapping_->slots[each.column].plane; };
  std::ranges::sort(
      moved, {}, [&](const Moved& each) { return std::pair(plane_of(each), each.offset_bytes); });
  Index kept = 0;
  for (Index next = 0; next < moved.size();) {
    Moved word = moved[next++];
    const Index plane = plane_of(word);
    const Index stride = mapping_->planes[plane].stride_bytes;
    const auto [word_bytes, spare_bytes] = joining(plane);
    for (Index bytes = widest_word(word.offset_bytes | stride | word_bytes); bytes > word.bytes;
         bytes /= 2) {
      Index end = word.offset_bytes + word.bytes;
      Index after = next;
      for (; after < moved.size() && plane_of(moved[after]) == plane &&
             moved[after].offset_bytes == end && end < word.offset_bytes + bytes;
           ++after) {
        end += moved[after].bytes;
      }
      const Index filled = end - word.offset_bytes;
      if (filled == bytes ||
          (end == stride - spare_bytes && filled < bytes && 2 * filled > bytes)) {
        word.bytes = bytes;
        next = after;
      }
    }
    moved[kept++] = word;
  }
  moved.resize(kept);
}

PartCounts Part::replay(const Sample& sample, const Machine& machine) const {
  Caches caches(machine);
  std::vector<Moved> own;
  std::vector<Index> addresses;
  for (const Bundle& bundle : sample.bundles()) {
    const Request& request = *bundle.request;
    if (bundle.moved.empty()) {
      const std::span<const Touch> touches = sample.touches(request);
      const auto is_own = [&](Touch t) { return t.collection == collection_ && holds(t.column); };
      const Scale* scale = nullptr;
      addresses.clear();
      for (const Touch touch : touches) {
        if (is_own(touch)) {
          const Index bytes = mapping_->record.columns[touch.column].bytes;
          addresses.push_back(
              element_address(mapping_->plane_of(touch.column), touch.position / bytes) +
              mapping_->slots[touch.column].offset_bytes + touch.position % bytes);
          scale = &sample.scale(collection_, touch.column, request.operation);
        }
      }
      if (scale != nullptr) {
        caches.add(bundle, addresses, request.bytes, *scale, is_own(touches[0]));
      }
      continue;
    }
    own.clear();
    for (const Moved& each : bundle.moved) {
      if (bundle.collection == collection_ && holds(each.column)) {
        own.push_back({each.column, mapping_->slots[each.column].offset_bytes + each.offset_bytes,
                       each.bytes});
      }
    }
    const bool spans_records = std::ranges::any_of(own, [&](const Moved& each) {
      return each.bytes > mapping_->record.columns[each.column].bytes;
    });
    if (!spans_records) {
      join(own);
    }
    for (const Moved& word : own) {
      // A library may take several elements of a column at once, but only where they adjoin.
      const Plane& plane = mapping_->plane_of(word.column);
      const Index column_bytes = mapping_->record.columns[word.column].bytes;
      const Index bytes = spans_records && plane.stride_bytes != column_bytes
                              ? std::min(word.bytes, column_bytes)
                              : word.bytes;
      for (Index k = 0; k < word.bytes / bytes; ++k) {
        addresses.clear();
        for (const Index record : bundle.records) {
          addresses.push_back(element_address(plane, record + k) + word.offset_bytes);
        }
        caches.add(bundle, addresses, bytes,
                   sample.scale(collection_, word.column, request.operation));
      }
    }
  }
  Index part_bytes = 0;
  for (Index p = first_plane_; p < end_plane_; ++p) {
    part_bytes += mapping_->count * mapping_->planes[p].stride_bytes;
  }
  return caches.finish(part_bytes, sample.launched_warps());
}

}  // namespace layoutbench::detail
