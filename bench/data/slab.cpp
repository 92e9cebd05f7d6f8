#include "bench/data/slab.hpp"

namespace layoutbench::detail {
namespace {

constexpr Index page_bytes = Index{2} << 20U;
constexpr Index small_alignment = 512;

/// `cudaMalloc` gives a large allocation pages of its own, and packs small ones. Data that starts
/// within a page instead can be several percent slower, which no user's data would be.
Index start_alignment(Index bytes) { return bytes > page_bytes / 2 ? page_bytes : small_alignment; }

}  // namespace

Index Slab::room_for(const Mapping& mapping) {
  const auto room = [](Index bytes) { return bytes + start_alignment(bytes); };
  const Index pointers = mapping.wants_table ? mapping.rows() * mapping.planes.size() : 0;
  Index bytes = page_bytes + room(pointers * sizeof(std::byte*));
  for (const Region& region : mapping.regions) {
    bytes += room(region.rows * region.pitch_bytes);
  }
  return bytes;
}

void Slab::leave_gap(Random& random) { used_bytes_ += random.below(page_bytes); }

Allocation Slab::allocate(Region& region, std::byte /*fill*/) const {
  region.pitch_bytes = region.pitched ? region.pitch_bytes : region.row_bytes;
  const Index bytes = region.rows * region.pitch_bytes;
  const auto start = reinterpret_cast<std::uintptr_t>(bytes_.data());
  const Index offset = round_up(start + used_bytes_, start_alignment(bytes)) - start;
  used_bytes_ = offset + bytes;
  region.base = bytes_.data() + offset;
  return {};
}

void Slab::write(void* to, const void* from, Index bytes) const {
  backend_.synchronize();
  backend_.memory().write(to, from, bytes);
}

}  // namespace layoutbench::detail
