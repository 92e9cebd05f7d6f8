#include "bench/data/values.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>

namespace layoutbench::detail {
namespace {

/// 0 for a column that is not floating point.
Index lane_bytes(Kind kind) {
  return kind == Kind::float64                             ? 8
         : kind == Kind::float32                           ? 4
         : kind == Kind::float16 || kind == Kind::bfloat16 ? 2
                                                           : 0;
}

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

double read_lane(Kind kind, const std::byte* lane) {
  if (kind == Kind::float32) {
    return read<float>(lane);
  }
  if (kind == Kind::float64) {
    return read<double>(lane);
  }
  const std::uint32_t bits = read<std::uint16_t>(lane);
  if (kind == Kind::bfloat16) {
    return std::bit_cast<float>(bits << 16U);
  }
  // A half's exponent and fraction, read as a float's, are the value over 2^112.
  const std::uint32_t sign = (bits & 0x8000U) << 16U;
  const std::uint32_t rest = (bits & 0x7fffU) << 13U;
  return (bits & 0x7c00U) == 0x7c00U ? std::bit_cast<float>(sign | 0x7f800000U | rest)
                                     : std::bit_cast<float>(sign | rest) * 0x1p112;
}

bool close(double got, double expected, const Tolerance& tolerance) {
  return got == expected || (std::isnan(got) && std::isnan(expected)) ||
         (std::isfinite(expected) &&
          std::abs(got - expected) <= tolerance.absolute + tolerance.relative * std::abs(expected));
}

}  // namespace

void generate_value(const Column& column, std::byte* value, Random& random) {
  if (column.kind == Kind::integer || column.kind == Kind::choice) {
    std::memset(value, 0, column.bytes);
    *value = static_cast<std::byte>(column.kind == Kind::choice ? random.below(2)
                                                                : 1 + random.below(100));
    return;
  }
  const Index step = std::max<Index>(lane_bytes(column.kind), 1);
  for (std::byte* lane = value; lane < value + column.bytes; lane += step) {
    if (column.kind == Kind::float32) {
      write(lane, static_cast<float>(random.uniform(0.5, 1.5)));
    } else if (column.kind == Kind::float64) {
      write(lane, random.uniform(0.5, 1.5));
    } else if (column.kind == Kind::float16) {
      write(lane, static_cast<std::uint16_t>(0x3800 + random.below(0x600)));
    } else if (column.kind == Kind::bfloat16) {
      write(lane, static_cast<std::uint16_t>(0x3f00 + random.below(0xc0)));
    } else {
      *lane = static_cast<std::byte>(0x3c + random.below(4));
    }
  }
}

Tolerance default_tolerance(const Column& column, const Values& expected, const Values& before) {
  const Index step = lane_bytes(column.kind);
  if (step == 0) {
    return {};
  }
  const double relative = column.kind == Kind::float64   ? 1e-12
                          : column.kind == Kind::float32 ? 1e-5
                          : column.kind == Kind::float16 ? 2e-3
                                                         : 1.6e-2;
  double sum = 0;
  double lanes = 0;
  for (const Values& values : {expected, before}) {
    for (Index i = 0; i < values.count; ++i) {
      for (Index offset = 0; offset < column.bytes; offset += step) {
        const double size = std::abs(read_lane(column.kind, values[i] + offset));
        sum += std::isfinite(size) ? size : 0;
        lanes += std::isfinite(size) ? 1 : 0;
      }
    }
  }
  return {relative * sum / std::max(lanes, 1.0), relative};
}

std::optional<Index> first_difference(const Column& column, const Values& got,
                                      const Values& expected, std::optional<Tolerance> tolerance) {
  const Index step = tolerance ? lane_bytes(column.kind) : 0;
  const Tolerance allowed = tolerance.value_or(Tolerance{});
  for (Index i = 0; i < expected.count; ++i) {
    if (step == 0 && std::memcmp(got[i], expected[i], column.bytes) != 0) {
      return i;
    }
    for (Index offset = 0; step != 0 && offset < column.bytes; offset += step) {
      if (!close(read_lane(column.kind, got[i] + offset),
                 read_lane(column.kind, expected[i] + offset), allowed)) {
        return i;
      }
    }
  }
  return std::nullopt;
}

std::string format_value(const Column& column, const std::byte* value) {
  const Index step = lane_bytes(column.kind);
  std::vector<std::string> parts;
  if (step != 0) {
    for (Index offset = 0; offset < column.bytes; offset += step) {
      parts.push_back(fmt::format("{:.{}g}", read_lane(column.kind, value + offset), 2 * step + 1));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, value, std::min<Index>(column.bytes, sizeof(bits)));
  return column.kind == Kind::opaque ? fmt::format("{:#x}", bits) : std::to_string(bits);
}

}  // namespace layoutbench::detail
