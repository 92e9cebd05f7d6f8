#pragma once

// The body on a plain array. It shares no addressing, loop or field list with the kernels under
// test, so a mistake in any of those shows as a mismatch.

#include <cstring>
#include <layoutbench/bench/model/workload_info.hpp>
#include <layoutbench/kernels/body/at.hpp>
#ifdef __CUDACC__
#include <layoutbench/layouts/detail/memory/cuda_handles.hpp>
#endif

namespace layoutbench::detail {

template <class W>
class PlainAt : public Place {
  using Record = RecordOf<W>;

 public:
  LAYOUTBENCH_HD PlainAt(const Place& place, const ReferenceCall& call)
      : Place(place), call_(call) {}

  [[nodiscard]] LAYOUTBENCH_HD Record load(Index j) const {
    Local<Record> copy;
    memcpy(copy.bytes, record(j), sizeof(Record));
#ifndef __CUDA_ARCH__
    if (call_.observer != nullptr) {
      call_.observer->loaded(j, reinterpret_cast<std::byte*>(copy.bytes));
    }
#endif
    return *copy;
  }

  [[nodiscard]] LAYOUTBENCH_HD Record load(Index at_row, Index at_column) const {
    require_below(at_column, width, "column");
    return load(at_row * width + at_column);
  }

  template <auto Member>
  [[nodiscard]] LAYOUTBENCH_HD auto get(Index j, Index k = 0) const {
    using Wanted = Element<W, Member>;
    using T = typename Wanted::Type;
    require_below(k, Wanted::count, "array element");
#ifndef __CUDA_ARCH__
    if (call_.observer != nullptr) {
      call_.observer->got(j, Wanted::first + k * Wanted::step, Wanted::columns);
    }
#endif
    return reinterpret_cast<const T*>(&(record(j)->*Member))[k];
  }

  template <class T, Index Size>
  [[nodiscard]] LAYOUTBENCH_HD const T* table(const Table<T, Size>& in_params) const {
    return TableAccess::entries(in_params);
  }

 private:
  LAYOUTBENCH_HD void require_below([[maybe_unused]] Index value, [[maybe_unused]] Index bound,
                                    [[maybe_unused]] const char* what) const {
#ifndef __CUDA_ARCH__
    if (value >= bound) {
      throw Error("at index " + std::to_string(index) + " the body reads " + what + " " +
                  std::to_string(static_cast<std::int64_t>(value)) + " of " +
                  std::to_string(bound) + "; keep its indices in range");
    }
#endif
  }

  [[nodiscard]] LAYOUTBENCH_HD const Record* record(Index j) const {
    require_below(j, count, "record");
    return reinterpret_cast<const Record*>(call_.all) + j;
  }

  const ReferenceCall& call_;
};

template <class W>
LAYOUTBENCH_HD void reference_record(const ReferenceCall& call, Index i) {
  Place place = call.place;
  place.index += i;
  place.row = OnGrid<W> ? place.index / place.width : 0;
  place.column = place.index - place.row * place.width;
  if constexpr (OnColumns<W>) {
    if (place.column >= W::columns) {
      return;
    }
  }
  const PlainAt<W> at(place, call);
  auto& record = reinterpret_cast<RecordOf<W>*>(call.records)[i];
  const auto& params = *reinterpret_cast<const ParamsOf<W>*>(call.params);
  if constexpr (Pairwise<W>) {
    typename W::Accumulator sum{};
    for (Index j = 0; j < place.count; ++j) {
      W{}.pair(sum, record, at.load(j), params);
    }
    W{}.finish(record, sum, params);
  } else if constexpr (Returns<W>) {
    reinterpret_cast<ResultOf<W>*>(call.results)[i] = call_body<W>(record, params, at);
  } else {
    call_body<W>(record, params, at);
  }
}

#ifdef __CUDACC__
template <class W>
__global__ void reference_kernel(const ReferenceCall call) {
  const Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < call.count) {
    reference_record<W>(call, i);
  }
}
#endif

/// For a body with device-only calls, all pointers of the call are device addresses.
template <class W>
void run_reference(const ReferenceCall& call, [[maybe_unused]] Stream stream) {
  if constexpr (DeviceOnly<W>) {
#ifdef __CUDACC__
    constexpr unsigned threads = 128;
    launch(reference_kernel<W>, divide_up(call.count, threads), threads, stream, call);
#endif
  } else {
    for (Index i = 0; i < call.count; ++i) {
      reference_record<W>(call, i);
    }
  }
}

}  // namespace layoutbench::detail
