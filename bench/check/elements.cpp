#include "bench/check/elements.hpp"

namespace layoutbench::detail {

Index Elements::chunk(const Mapping& collection) {
  constexpr Index chunk_bytes = Index{16} << 20U;
  return std::min(collection.count, round_up(chunk_bytes / collection.record.bytes + 1, 256));
}

void Elements::read(Backend& backend, const Mapping& collection, Index first, Index count) {
  if (collection.is_plain()) {
    backend.copy_bytes(bytes_.data(), collection.regions[0].base + first * element_.bytes,
                       count * element_.bytes);
    return;
  }
  backend.copy({collection, true, first}, {plain_mapping(element_, count, bytes_.data()), false},
               count);
  backend.synchronize();
}

}  // namespace layoutbench::detail
