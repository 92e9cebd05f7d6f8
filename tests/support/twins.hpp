#pragma once

// Hand-written twins for test workloads: `Step{}(record, index)` on each record of `aos`.

#include <layoutbench/benchmark.hpp>

namespace twins {

using layoutbench::Index;

#ifdef __CUDACC__
template <class Record, class Step>
__global__ void each_record(Record* records, Index count) {
  const Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) {
    Step{}(records[i], i);
  }
}
#endif

/// One for each backend.
template <class W, class Step>
auto on_aos(const char* name) {
  using Record = typename W::Record;
  using Params = typename W::Params;
  using layoutbench::Stream;
  using layoutbench::TwinData;
  std::vector<layoutbench::Twin<Params>> all;
  all.push_back({"aos", name, [](const TwinData& data, const Params&, Stream) {
                   for (Index i = 0; i < data.count; ++i) {
                     Step{}(data.column<Record>(0)[i], i);
                   }
                 }});
#ifdef __CUDACC__
  constexpr unsigned threads = 128;
  const auto launch = [](const TwinData& data, const Params&, Stream stream) {
    layoutbench::detail::launch(each_record<Record, Step>, data.count / threads + 1, threads,
                                stream, data.column<Record>(0), data.count);
  };
  all.push_back(
      {"aos", name, launch, reinterpret_cast<const void*>(each_record<Record, Step>), threads});
#endif
  return all;
}

}  // namespace twins
