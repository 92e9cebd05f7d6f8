#pragma once

// The step of agents.cu on raw pointers to its three groups. That file includes this one.

#include "../programs/raw_pointers.hpp"

namespace agents {

static __global__ void consult_twin(const float4* __restrict__ traits,
                                    const unsigned* __restrict__ partners,
                                    float* __restrict__ opinions, std::size_t count) {
  const std::size_t i = raw::thread_index();
  if (i < count) {
    const float4 other = traits[partners[i]];
    opinions[i] = other.x + other.y + other.z + other.w;
  }
}

static __global__ void move_twin(float2* __restrict__ places, const float2* __restrict__ speeds,
                                 float dt, std::size_t count) {
  const std::size_t i = raw::thread_index();
  if (i < count) {
    const float2 place = places[i];
    const float2 speed = speeds[i];
    places[i] = {place.x + speed.x * dt, place.y + speed.y * dt};
  }
}

inline void step_twin(const Program& /*program*/, raw::Data data, cudaStream_t stream) {
  const auto column = [](std::size_t offset) { return offset / sizeof(float); };
  const std::size_t count = data[0].count;
  consult_twin<<<raw::blocks(count), raw::threads, 0, stream>>>(
      data[0].column<float4>(column(offsetof(Agent, wealth))), data[1].column<unsigned>(0),
      data[2].column<float>(0), count);
  for (int move = 0; move < Program::moves; ++move) {
    move_twin<<<raw::blocks(count), raw::threads, 0, stream>>>(
        data[0].column<float2>(column(offsetof(Agent, x))),
        data[0].column<float2>(column(offsetof(Agent, vx))), Program::dt, count);
  }
}

inline std::vector<layoutbench::StepTwin<Program>> Program::twins() {
  return {{"groups-x.y=padded-wealth.trust.mood.skill=padded-vx.vy=padded", step_twin}};
}

}  // namespace agents
