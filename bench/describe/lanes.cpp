#include <layoutbench/bench/describe/lanes.hpp>

namespace layoutbench::detail {

void append_lanes(std::vector<Lane>& to, const std::vector<Lane>& lanes, Index offset_bytes,
                  Index count, Index bytes) {
  for (Index k = 0; k < count; ++k) {
    for (const Lane& lane : lanes) {
      to.emplace_back(lane).offset_bytes += offset_bytes + k * bytes;
    }
  }
}

std::vector<Lane> even_lanes(Kind kind, Index bytes, Index count, bool guessed) {
  std::vector<Lane> lanes;
  append_lanes(lanes, {{0, bytes, kind, guessed}}, 0, count, bytes);
  return lanes;
}

}  // namespace layoutbench::detail
