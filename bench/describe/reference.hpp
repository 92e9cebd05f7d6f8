#pragma once

// The body on a plain array. It shares no addressing, loop or field list with the kernels under
// test, so a mistake in any of those shows as a mismatch.

#include <layoutbench/bench/model/record_function.hpp>
#include <layoutbench/kernels/paths/kernel.hpp>
#ifdef __CUDACC__
#include <layoutbench/layouts/detail/memory/cuda_handles.hpp>
#endif

namespace layoutbench::detail {

LAYOUTBENCH_HD inline Index next_ticket(unsigned long long& counter) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&counter, 1ULL);
#else
  return __atomic_fetch_add(&counter, 1, __ATOMIC_RELAXED);
#endif
}

template <class W>
class PlainAt : public Place {
  using Record = RecordOf<W>;

 public:
  LAYOUTBENCH_HD PlainAt(const Place& place, const RecordCall& call) : Place(place), call_(call) {}

  [[nodiscard]] LAYOUTBENCH_HD Record load(Index j) const {
    return read<Record, alignof(Record)>({j, 0, 0}, 0);
  }

  [[nodiscard]] LAYOUTBENCH_HD Record load(Index at_row, Index at_column) const {
    require_below(BadIndex::Of::column, at_column, width);
    return load(at_row * width + at_column);
  }

  template <auto Member>
  [[nodiscard]] LAYOUTBENCH_HD auto get(Index j, Index k = 0) const {
    using Wanted = Element<W, Member>;
    using T = typename Wanted::Type;
    require_below(BadIndex::Of::element, k, Wanted::count);
    const auto* const first = reinterpret_cast<const Record*>(call_.all);
    const Index offset_bytes = reinterpret_cast<const std::byte*>(&(first->*Member)) - call_.all;
    const auto first_column = static_cast<std::uint32_t>(Wanted::first + k * Wanted::step);
    return read<T, column_alignment<Record, Wanted::first> | alignof(T)>(
        {j, first_column, Wanted::columns}, offset_bytes + k * sizeof(T));
  }

  template <class T, Index Size>
  [[nodiscard]] LAYOUTBENCH_HD const T* table(const Table<T, Size>& in_params) const {
    return TableAccess::entries(in_params);
  }

 private:
  template <class T, Index Alignment>
  [[nodiscard]] LAYOUTBENCH_HD T read(const OtherRead& wanted, Index offset_bytes) const {
    require_below(BadIndex::Of::record, wanted.index, count);
    if (call_.reads != nullptr) {
      if (const Index slot = next_ticket(call_.log->reads); slot < call_.read_capacity) {
        call_.reads[slot] = wanted;
      }
    }
    const std::byte* const source = call_.all + wanted.index * sizeof(Record) + offset_bytes;
    if (call_.masks == nullptr) {
      Local<T> value;
      load_bytes<sizeof(T), widest_word(Alignment)>(value.bytes, source);
      return *value;
    }
    Local<T> masked;
    LAYOUTBENCH_DETAIL_NO_UNROLL
    for (Index b = 0; b < sizeof(T); ++b) {
      const ByteMask& mask = call_.masks[offset_bytes + b];
      masked.bytes[b] = (static_cast<std::uint8_t>(source[b]) & mask.keep) ^ mask.flip;
    }
    return *masked;
  }

  LAYOUTBENCH_HD void require_below(BadIndex::Of what, Index value, Index bound) const {
    if (value < bound) {
      return;
    }
    const BadIndex bad{index, what, value, bound};
#ifdef __CUDA_ARCH__
    if (next_ticket(call_.log->bad_indices) == 0) {
      call_.log->first_bad_index = bad;
    }
    // This ends the thread alone, where a trap would lose the context and the log with it.
    asm volatile("exit;" ::: "memory");
#else
    throw Error(bad.message());
#endif
  }

  const RecordCall& call_;
};

template <class W>
LAYOUTBENCH_HD void reference_record(const RecordCall& call, Index i) {
  Place place = call.place;
  place.index = call.indices != nullptr ? call.indices[i] : place.index + i;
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

}  // namespace layoutbench::detail

#ifdef __CUDACC__
namespace layoutbench_kernels {

template <class W>
__global__ void reference_kernel(const layoutbench::detail::RecordCall call) {
  const auto i = layoutbench::Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < call.count) {
    layoutbench::detail::reference_record<W>(call, i);
  }
}

}  // namespace layoutbench_kernels
#endif

namespace layoutbench::detail {

template <class W>
void reference_on_host(const RecordCall& call, Index first, Index count) {
  for (Index i = first; i < first + count; ++i) {
    reference_record<W>(call, i);
  }
}

#ifdef __CUDACC__
template <class W>
void reference_on_device(const RecordCall& call, Stream stream) {
  constexpr unsigned threads = 128;
  launch(layoutbench_kernels::reference_kernel<W>, divide_up(call.count, threads), threads, stream,
         call);
}
#endif

template <class W>
RecordFunction describe_function() {
  RecordFunction function{.pairwise = Pairwise<W>,
                          .reads_around = ReadsAround<W>,
                          .copies_arrays = CopiesArrays<W>,
                          .grid_columns = visited_columns<W>()};
  if constexpr (DeviceOnly<W>) {
    static_cast<void>(W::device_only);  // nvcc takes a member that only a concept reads for unused
  } else {
    function.on_host = reference_on_host<W>;
  }
#ifdef __CUDACC__
  function.on_device = reference_on_device<W>;
#endif
  if constexpr (requires { W::useful_bytes; }) {
    function.useful_bytes = W::useful_bytes;
  }
  return function;
}

}  // namespace layoutbench::detail
