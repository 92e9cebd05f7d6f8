#pragma once

// The step of quantised_product.cu on raw pointers. That file includes this one.

#include "raw_pointers.hpp"

namespace quantised {

/// `First` is the struct for AoS, and the scale for SoA.
template <class First>
__global__ void multiply_twin(const First* __restrict__ first,
                              const std::uint8_t* __restrict__ nibbles, std::size_t stride,
                              const int* __restrict__ x, const float* __restrict__ x_scales,
                              float* __restrict__ y) {
  const std::size_t row = blockIdx.x;
  float sum = 0;
  for (unsigned pass = 0; pass < row_blocks / threads; ++pass) {
    const unsigned b = pass * threads + threadIdx.x;
    const std::size_t i = row * row_blocks + b;
    Block block;
    if constexpr (std::is_same_v<First, __half>) {
      block.scale = first[i];
      for (int k = 0; k < 16; ++k) {
        block.nibbles[k] = nibbles[k * stride + i];
      }
    } else {
      // Two bytes at a time. A plain copy of the struct would load the nibbles byte by byte.
      std::uint16_t words[9];
      for (int k = 0; k < 9; ++k) {
        words[k] = reinterpret_cast<const std::uint16_t*>(first)[9 * i + k];
      }
      memcpy(static_cast<void*>(&block), words, sizeof block);
    }
    sum += dot(block, x + b) * x_scales[b];
  }
  sum = sum_over_threads(sum);
  if (threadIdx.x == 0) {
    y[row] = sum;
  }
}

template <class First>
void step_twin(const Program& /*program*/, raw::Data data, cudaStream_t stream) {
  const layoutbench::TwinData& matrix = data[0];
  multiply_twin<First><<<data[3].count, threads, 0, stream>>>(
      matrix.column<First>(0), matrix.column<std::uint8_t>(1), raw::stride<std::uint8_t>(matrix, 1),
      data[1].column<int>(0), data[2].column<float>(0), data[3].column<float>(0));
}

inline std::vector<layoutbench::StepTwin<Program>> Program::twins() {
  return {{"aos", step_twin<Block>}, {"soa", step_twin<__half>}};
}

}  // namespace quantised
