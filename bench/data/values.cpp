#include "bench/data/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace layoutbench::detail {
namespace {

template <class T>
T read(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

template <class T>
void write(std::byte* bytes, T value) {
  std::memcpy(bytes, &value, sizeof(T));
}

/// The bits of the exponent, in their place.
std::uint64_t exponent_mask(Kind kind) {
  return kind == Kind::float64   ? 0x7ff0000000000000U
         : kind == Kind::float32 ? 0x7f800000U
         : kind == Kind::float16 ? 0x7c00U
                                 : 0x7f80U;
}

}  // namespace

void generate_lane(const Lane& lane, std::byte* record, Random& random) {
  std::byte* const value = record + lane.offset_bytes;
  switch (lane.kind) {
    case Kind::float64:
      write(value, random.uniform(0.5, 1.5));
      if (lane.guessed) {
        write(value, static_cast<float>(random.uniform(0.5, 1.5)));
      }
      break;
    case Kind::float32:
      write(value, static_cast<float>(random.uniform(0.5, 1.5)));
      if (lane.guessed) {
        write(value, static_cast<std::uint16_t>(0x3f00 + random.below(0xc0)));
      }
      break;
    case Kind::float16:
      write(value, static_cast<std::uint16_t>(0x3800 + random.below(0x600)));
      break;
    case Kind::bfloat16:
      write(value, static_cast<std::uint16_t>(0x3f00 + random.below(0xc0)));
      break;
    case Kind::integer:
    case Kind::choice:
      std::memset(value, 0, lane.bytes);
      *value = static_cast<std::byte>(lane.kind == Kind::choice ? random.below(2)
                                                                : 1 + random.below(100));
      break;
    case Kind::opaque:
      // As floating point of any width, such bytes are normal numbers.
      std::generate_n(value, lane.bytes,
                      [&] { return static_cast<std::byte>(0x3c + random.below(4)); });
  }
}

double read_lane(const Lane& lane, const std::byte* record) {
  const std::byte* const value = record + lane.offset_bytes;
  if (lane.kind == Kind::float32) {
    return read<float>(value);
  }
  if (lane.kind == Kind::float64) {
    return read<double>(value);
  }
  const std::uint32_t bits = read<std::uint16_t>(value);
  if (lane.kind == Kind::bfloat16) {
    return std::bit_cast<float>(bits << 16U);
  }
  // A half's exponent and fraction, read as a float's, are the value over 2^112.
  const std::uint32_t sign = (bits & 0x8000U) << 16U;
  const std::uint32_t rest = (bits & 0x7fffU) << 13U;
  return (bits & 0x7c00U) == 0x7c00U ? std::bit_cast<float>(sign | 0x7f800000U | rest)
                                     : std::bit_cast<float>(sign | rest) * 0x1p112;
}

std::uint64_t lane_bits(const Lane& lane, const std::byte* record) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, record + lane.offset_bytes, std::min<Index>(lane.bytes, sizeof(bits)));
  return bits;
}

bool same_bits(const Lane& lane, const std::byte* a, const std::byte* b) {
  return std::memcmp(a + lane.offset_bytes, b + lane.offset_bytes, lane.bytes) == 0;
}

bool holds_float(const Lane& lane, const std::byte* record) {
  if (!lane.guessed) {
    return float_bytes(lane.kind) > 0;
  }
  const std::uint64_t bits = lane_bits(lane, record);
  const bool negative_integer = bits >> (8 * lane.bytes - 16) == 0xffff;
  return bits == 0 || ((bits & exponent_mask(lane.kind)) != 0 && !negative_integer);
}

void nudge_lane(const Lane& lane, std::byte* record, int ulps) {
  const std::uint64_t mask = exponent_mask(lane.kind);
  const auto normal = [&](std::uint64_t bits) {
    return (bits & mask) != 0 && (bits & mask) != mask;
  };
  const std::uint64_t bits = lane_bits(lane, record);
  const std::uint64_t moved = bits + static_cast<std::uint64_t>(ulps);
  if (float_bytes(lane.kind) > 0 && normal(bits) && normal(moved)) {
    std::memcpy(record + lane.offset_bytes, &moved, lane.bytes);
  }
}

std::string format_lanes(std::span<const Lane> lanes, const std::byte* record) {
  std::vector<std::string> parts;
  for (const Lane& lane : lanes) {
    parts.push_back(holds_float(lane, record)
                        ? fmt::format("{:.{}g}", read_lane(lane, record), 2 * lane.bytes + 1)
                    : lane.kind == Kind::opaque ? fmt::format("{:#x}", lane_bits(lane, record))
                                                : std::to_string(lane_bits(lane, record)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace layoutbench::detail
