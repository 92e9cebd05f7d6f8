// A language model's matrix of 4-bit weights times a vector of 8-bit values. It shows `on.launch`,
// for a body that needs its own launch shape, warp operations and shared memory.
//
//     scripts/run.sh examples/programs/quantised_product.cu

#include <cuda_fp16.h>

#include <algorithm>
#include <cstring>
#include <layoutbench/benchmark.hpp>

namespace quantised {

constexpr unsigned row_blocks = 256;
constexpr unsigned threads = 128;

/// 32 weights. Each is `scale` times a signed nibble.
struct Block {
  __half scale;
  std::uint8_t nibbles[16];
};
LAYOUTBENCH_RECORD(Block, scale, nibbles);

/// `x` has four values in each `int`. The eight that meet a block lie `row_blocks` apart.
__device__ inline float dot(const Block& block, const int* x) {
  unsigned words[4];
  memcpy(words, block.nibbles, sizeof words);
  int sum = 0;
  for (int k = 0; k < 8; ++k) {
    // In the upper half of a byte, a nibble keeps its sign and counts 16 times.
    const auto four = static_cast<int>((words[k / 2] << (k % 2 * 4)) & 0xf0f0f0f0);
    sum = __dp4a(four, x[k * row_blocks], sum);
  }
  return __half2float(block.scale) / 16 * sum;
}

/// The sum over a block of threads.
__device__ inline float sum_over_threads(float value) {
  __shared__ float warps[threads / 32];
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_down_sync(~0U, value, distance);
  }
  if (threadIdx.x % 32 == 0) {
    warps[threadIdx.x / 32] = value;
  }
  __syncthreads();
  return warps[0] + warps[1] + warps[2] + warps[3];
}

/// A block of threads takes one row of the matrix.
struct Multiply {
  __device__ void operator()(auto matrix, const int* x, const float* x_scales, float* y) const {
    const std::size_t row = blockIdx.x;
    float sum = 0;
    for (unsigned pass = 0; pass < row_blocks / threads; ++pass) {
      const unsigned b = pass * threads + threadIdx.x;
      // From a plain reference to the struct, nvcc would load the nibbles byte by byte.
      const Block block = layoutbench::load<layoutbench::Fields<&Block::scale, &Block::nibbles>>(
          matrix, row * row_blocks + b);
      sum += dot(block, x + b) * x_scales[b];
    }
    sum = sum_over_threads(sum);
    if (threadIdx.x == 0) {
      y[row] = sum;
    }
  }
};

struct Program {
  using Collections = layoutbench::Collections<Block, int, float, float>;
  static std::vector<layoutbench::Index> sizes() { return {1 << 24}; }

  void fill(layoutbench::Setup& setup, std::vector<Block>& matrix, std::vector<int>& x,
            std::vector<float>& x_scales, std::vector<float>& y) {
    layoutbench::Random random = setup.random();
    y.resize(std::max<std::size_t>(setup.count() / row_blocks, 1));
    matrix.resize(y.size() * row_blocks);
    for (Block& block : matrix) {
      // The bits of the halves from 1/128 up to 1/64.
      block.scale = __half_raw{static_cast<unsigned short>(0x2000 + random.below(0x400))};
      const std::uint64_t bits[] = {random(), random()};
      std::memcpy(block.nibbles, bits, sizeof bits);
    }
    x.resize(8 * row_blocks);
    for (int& four : x) {
      four = static_cast<int>(random());
    }
    x_scales.resize(row_blocks);
    for (float& scale : x_scales) {
      scale = random.uniform(0.005, 0.01);
    }
  }

  void step(auto matrix, auto x, auto x_scales, auto y, const auto& on) const {
    on.launch(y.size(), threads, 0, Multiply{}, matrix, x, x_scales, y);
  }

  static std::vector<layoutbench::StepTwin<Program>> twins();
};

}  // namespace quantised

#include "quantised_product_twins.hpp"

LAYOUTBENCH_PROGRAM(quantised::Program, "quantised");
