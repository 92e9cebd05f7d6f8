#pragma once

// Records of the shapes that real codes have, and some that are awkward on purpose.

#include <array>
#include <layoutbench/layouts/record.hpp>

#ifdef __CUDACC__
#include <cuda_fp16.h>
#else
// Stand-ins with the size and alignment of CUDA's types.
struct float3 {
  float x, y, z;
};
struct alignas(16) float4 {
  float x, y, z, w;
};
struct __half {  // NOLINT(bugprone-reserved-identifier)
  std::uint16_t bits;
};
struct alignas(4) __half2 {  // NOLINT(bugprone-reserved-identifier)
  __half x, y;
};
#endif

namespace records {

struct Tagged {
  std::uint8_t a;
  double b;
};
LAYOUTBENCH_RECORD(Tagged, a, b);

struct Weights {
  __half scale;
  std::uint8_t quants[16];
};
LAYOUTBENCH_RECORD(Weights, scale, quants);

struct Splat {
  float position[3], scale[3], rotation[4], opacity, harmonics[48];
};
LAYOUTBENCH_RECORD(Splat, position, scale, rotation, opacity, harmonics);

struct CrossSection {
  double energy, total, elastic, absorption, fission, nu_fission;
};
LAYOUTBENCH_RECORD(CrossSection, energy, total, elastic, absorption, fission, nu_fission);

struct Point {
  double x, y, z;
};
LAYOUTBENCH_RECORD(Point, x, y, z);

enum class Event { fly, collide };

struct Neutron {
  Point position, direction;
  double energy, weight, time, path, speed, density;
  std::uint64_t seed, id;
  Event event;
  int cell, material, surface, group, collisions;
};
LAYOUTBENCH_RECORD(Neutron, position, direction, energy, weight, time, path, speed, density, seed,
                   id, event, cell, material, surface, group, collisions);

struct Located {
  double position[3];
};

struct MeshParticle : Located {
  double velocity[3];
  std::uint64_t id;
};

struct Mixed {
  bool alive;
  std::int16_t charge;
  float3 normal;
  float4 colour;
  __half2 uv;
  const void* owner;
  union Payload {
    std::int32_t whole;
    float real;
    std::uint8_t bytes[6];
  } payload;
};
LAYOUTBENCH_RECORD(Mixed, alive, charge, normal, colour, uv, owner, payload);

/// 656 bytes, with a two-dimensional array and an array of described structs.
struct Large {
  float matrix[12][12];
  Point corners[3];
  std::uint64_t id;
};
LAYOUTBENCH_RECORD(Large, matrix, corners, id);

/// Not an aggregate, and not trivially copyable.
struct Copying {
  Copying() = default;
  // NOLINTNEXTLINE(modernize-use-equals-default)
  LAYOUTBENCH_HD Copying(const Copying& other) : value(other.value), count(other.count) {}
  float value = 0;
  alignas(16) int count = 0;
};
LAYOUTBENCH_RECORD(Copying, value, count);

struct __attribute__((packed)) Packed {
  std::uint8_t kind;
  std::uint32_t value;
  std::uint16_t flags;
};
LAYOUTBENCH_RECORD(Packed, kind, value, flags);

struct OneWord {
  float value;
};
LAYOUTBENCH_RECORD(OneWord, value);

/// The largest that a conversion stages, with more columns than one launch takes.
struct Kilobyte {
  std::uint8_t bytes[304];
  double values[90];
};
LAYOUTBENCH_RECORD(Kilobyte, bytes, values);

/// Too large to stage.
struct Huge {
  std::array<std::uint16_t, 1500> samples;
  std::uint32_t id;
};
LAYOUTBENCH_RECORD(Huge, samples, id);

}  // namespace records

// A record can also be described from the global namespace.
LAYOUTBENCH_RECORD(records::MeshParticle, position, velocity, id);
