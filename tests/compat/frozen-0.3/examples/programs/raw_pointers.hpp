#pragma once

// What the hand-written twins share. A twin shows what views cost; a program needs none.
// AoS is a pointer to the struct. SoA is a pointer to words, in columns that lie `stride` apart.

#include <cstring>
#include <layoutbench/benchmark.hpp>

namespace raw {

using Data = std::span<const layoutbench::TwinData>;

/// Elements of type `Word` from column `c` to the next.
template <class Word = float>
std::size_t stride(const layoutbench::TwinData& data, int c = 0) {
  return data.column<Word>(c + 1) - data.column<Word>(c);
}

constexpr unsigned threads = 256;

inline unsigned blocks(std::size_t count) { return (count + threads - 1) / threads; }

__device__ inline std::size_t thread_index() {
  return blockIdx.x * std::size_t{blockDim.x} + threadIdx.x;
}

template <class Record, class T>
__device__ Record load(const T* data, std::size_t stride, std::size_t i) {
  if constexpr (std::is_same_v<T, Record>) {
    return data[i];
  } else {
    T words[sizeof(Record) / sizeof(T)];
#pragma unroll
    for (std::size_t c = 0; c < std::size(words); ++c) {
      words[c] = data[c * stride + i];
    }
    Record record;
    memcpy(&record, words, sizeof record);
    return record;
  }
}

template <class Record, class T>
__device__ void store(T* data, std::size_t stride, std::size_t i, const Record& record) {
  if constexpr (std::is_same_v<T, Record>) {
    data[i] = record;
  } else {
    T words[sizeof(Record) / sizeof(T)];
    memcpy(words, &record, sizeof record);
#pragma unroll
    for (std::size_t c = 0; c < std::size(words); ++c) {
      data[c * stride + i] = words[c];
    }
  }
}

}  // namespace raw
