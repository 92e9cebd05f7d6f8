#pragma once

// Times the library's way of doing something beside a plain one, in turns, and prints the ratio.

#include <algorithm>
#include <cstdio>
#include <layoutbench/layouts.hpp>

namespace checks {

inline float time_once(auto work) {
  const auto start = layoutbench::detail::make_event(cudaEventDefault);
  const auto stop = layoutbench::detail::make_event(cudaEventDefault);
  float milliseconds = 0;
  LAYOUTBENCH_DETAIL_CUDA(cudaEventRecord(start.get()));
  work();
  LAYOUTBENCH_DETAIL_CUDA(cudaEventRecord(stop.get()));
  LAYOUTBENCH_DETAIL_CUDA(cudaEventSynchronize(stop.get()));
  LAYOUTBENCH_DETAIL_CUDA(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
  return milliseconds;
}

/// Whether the median time of `ours` is at most `most` times that of `plain`.
inline bool within(double most, const char* what, auto ours, auto plain) {
  constexpr int rounds = 21;
  std::vector<float> times[2];
  for (int round = 0; round < rounds; ++round) {
    times[0].push_back(time_once(ours));
    times[1].push_back(time_once(plain));
  }
  for (std::vector<float>& each : times) {
    std::sort(each.begin(), each.end());
  }
  const double ratio = times[0][rounds / 2] / times[1][rounds / 2];
  std::printf("%-34s %8.1f us against %8.1f: %.3f%s\n", what, 1e3 * times[0][rounds / 2],
              1e3 * times[1][rounds / 2], ratio, ratio <= most ? "" : ", too slow");
  return ratio <= most;
}

}  // namespace checks
