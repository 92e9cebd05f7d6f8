// More of the family `convert`: records of the sizes that real codes have, each with a naive kernel
// to stand beside the library's.

#include <layoutbench/bench/describe/data.hpp>
#include <layoutbench/layouts/detail/access/access.hpp>
#ifdef __CUDACC__
#include <layoutbench/layouts/detail/memory/cuda_handles.hpp>
#endif

#include "bench/families/families.hpp"

namespace layoutbench::detail {
namespace {

struct Floats5 {
  float x, y, vx, vy, m;
};
LAYOUTBENCH_RECORD(Floats5, x, y, vx, vy, m);

struct Floats59 {
  float position[3], scale[3], rotation[4], opacity, harmonics[48];
};
LAYOUTBENCH_RECORD(Floats59, position, scale, rotation, opacity, harmonics);

struct Mesh56 {
  double position[3], velocity[3];
  std::uint64_t id;
};
LAYOUTBENCH_RECORD(Mesh56, position, velocity, id);

struct Particle136 {
  double position[3], direction[3], state[6];
  std::uint64_t seed, id;
  std::int32_t event, cell[5];
};
LAYOUTBENCH_RECORD(Particle136, position, direction, state, seed, id, event, cell);

struct Weights18 {
  std::uint16_t scale;
  std::uint8_t quants[16];
};
LAYOUTBENCH_RECORD(Weights18, scale, quants);

#ifdef __CUDACC__
/// A record per thread: load every field, store every field.
template <class Record, class From, class To>
__global__ void naive_convert(From from, To to, Divider rows, Index count) {
  const Position at = rows.split(Index{blockIdx.x} * blockDim.x + threadIdx.x);
  if (at.index < count) {
    Local<Record> record;
    Access<Record, From, AllFields>::load(from, at, &record);
    put<AllFields>(to, at, record);
  }
}

template <class Record, class FromLayout, class ToLayout>
void naive_copy(const Mapping& from, const Mapping& to, Stream stream) {
  using From = typename FromLayout::template View<Record>;
  using To = typename ToLayout::template View<Record>;
  constexpr unsigned threads = 256;
  launch(naive_convert<Record, From, To>, divide_up(from.count, threads), threads, stream,
         From::of(from), To::of(to), Divider::by((From::by_rows ? from : to).row_records),
         from.count);
}
#endif

template <class Record, class... Layouts>
Scenario describe_copied(const char* name, TypeList<Layouts...> layouts) {
  const std::shared_ptr<RecordType> type = describe_record<Record>(layouts);
#ifdef __CUDACC__
  const NaiveCopy from_aos[] = {naive_copy<Record, Aos, Layouts>...};
  const NaiveCopy to_aos[] = {naive_copy<Record, Layouts, Aos>...};
  for (Index l = 0; l < type->layouts.size(); ++l) {
    type->layouts[l].naive_from_aos = from_aos[l];
    type->layouts[l].naive_to_aos = to_aos[l];
  }
#endif
  return scenario_of(records_alone(name, type));
}

template <class Record, auto Hot>
void add_record(Catalogue& catalogue, const char* name, Reach reach) {
  add_convert_groups(catalogue,
                     describe_copied<Record>(name, AppliedList<AllLayouts, Fields<Hot>>{}), reach);
}

void add_groups(Catalogue& catalogue) {
  add_record<Floats5, &Floats5::x>(catalogue, "floats5", Reach::full);
  add_record<Floats59, &Floats59::position>(catalogue, "floats59", Reach::quick);
  add_record<Mesh56, &Mesh56::position>(catalogue, "mesh56", Reach::full);
  add_record<Particle136, &Particle136::position>(catalogue, "particle136", Reach::full);
  add_record<Weights18, &Weights18::scale>(catalogue, "weights18", Reach::full);
}

[[maybe_unused]] const bool registered = register_family(add_groups);

}  // namespace
}  // namespace layoutbench::detail
