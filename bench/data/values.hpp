#pragma once

// What the bytes of a lane mean. Each function takes the start of the record that holds the lane.

#include <layoutbench/bench/model/lane.hpp>
#include <layoutbench/bench/setup.hpp>

namespace layoutbench::detail {

/// Floating point from 0.5 to 1.5, integers from 1 to 100, 0 or 1 for a `bool` or an enum. A
/// guessed lane is also a normal number near 1 if it really holds two narrower ones.
void generate_lane(const Lane& lane, std::byte* record, Random& random);

/// The value of a floating-point lane.
double read_lane(const Lane& lane, const std::byte* record);

/// The first 8 bytes of any lane.
std::uint64_t lane_bits(const Lane& lane, const std::byte* record);

bool same_bits(const Lane& lane, const std::byte* a, const std::byte* b);

/// Whether the lane holds a floating-point number. A guessed one whose leading bits are all alike
/// holds a small integer instead.
bool holds_float(const Lane& lane, const std::byte* record);

/// Moves a normal floating-point number by so many units in its last place; leaves others alone.
void nudge_lane(const Lane& lane, std::byte* record, int ulps);

std::string format_lanes(std::span<const Lane> lanes, const std::byte* record);

}  // namespace layoutbench::detail
