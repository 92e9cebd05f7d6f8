#include "bench/ptx/target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <layoutbench/layouts/detail/address/scheme_mapping.hpp>

#include "bench/model/errors.hpp"

namespace layoutbench::detail::ptx {

Target::Target(Index position, const Array& old, const SchemeInfo& layout)
    : array(position),
      old_base(old.base),
      old_bytes(old.bytes),
      scheme(layout),
      mapping(map_scheme(layout, divide_up(old.bytes, layout.record.bytes))) {
  if (scheme.rows.kind != RowKind::dense) {
    throw Unsupported("a kernel is not rewritten for pitched rows or a table of blocks");
  }
  if (std::popcount(scheme.rows.tile()) > 1 || scheme.alignment() > line_bytes) {
    throw Unsupported("a tile must be a power of two, and a group aligned to a line at most");
  }
  if (mapping.count > most_records) {
    throw Unsupported(fmt::format("the array has over {} records", most_records));
  }
  for (Index c = 0; c < scheme.slots.size(); ++c) {
    const Plane& plane = mapping.plane_of(c);
    const Slot& slot = scheme.slots[c];
    const Column& column = scheme.record.columns[c];
    for (Index byte = 0; byte < column.bytes && places_.size() == column.offset_bytes + byte;
         ++byte) {
      places_.push_back(
          {slot.plane, plane.offset_bytes + slot.offset_bytes + byte, plane.stride_bytes});
    }
  }
  if (places_.size() != record_bytes()) {
    throw Unsupported(fmt::format("byte {} of the record is in no field", places_.size()));
  }
}

bool Target::stays_together(Index start, Index bytes) const {
  const Place& first = place_of(start);
  bool together = start % record_bytes() + bytes <= record_bytes() &&
                  (first.offset_bytes | first.stride_bytes | scheme.tile_bytes()) % bytes == 0;
  for (Index byte = 1; byte < bytes; ++byte) {
    const Place& next = place_of(start + byte);
    together &= next.plane == first.plane && next.offset_bytes == first.offset_bytes + byte;
  }
  return together;
}

std::vector<Piece> Target::pieces_of(std::span<const Index> starts, Index bytes) const {
  std::vector<Piece> pieces;
  for (Index offset = 0; offset < bytes; offset += pieces.back().bytes) {
    Index width = std::gcd(offset, bytes);
    while (!std::ranges::all_of(
        starts, [&](Index start) { return stays_together(start + offset, width); })) {
      width /= 2;
    }
    pieces.push_back({offset, width});
  }
  return pieces;
}

}  // namespace layoutbench::detail::ptx
