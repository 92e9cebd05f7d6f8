#include "bench/data/inputs.hpp"

#include "bench/backend/parallel.hpp"

namespace layoutbench::detail {

Inputs::Inputs(Backend& backend, const Problem& problem) : backend_(backend), problem_(problem) {
  // This leaves room for a data set in every layout beside it.
  constexpr Index most_share = 12;
  const Collection& records = problem.records();
  if (problem.info().reads_others() || records.bytes() < backend.free_bytes() / most_share) {
    Storage plain(struct_mapping(records.record, records.count, records.record.bytes),
                  backend.memory());
    copy_to({plain.mapping(), true}, 0, records.count);
    kept_ = std::move(plain);
    chunk_ = {};
  }
}

void Inputs::copy_to(End to, Index first, Index count) const {
  if (kept()) {
    backend_.copy({kept_.mapping(), true, first}, to, count);
    backend_.synchronize();
    return;
  }
  generate(first, count, [&](const Mapping& chunk, Index start) {
    const Index target = to.first + start - first;
    if (to.on_device) {
      backend_.copy({chunk, false}, {to.mapping, true, target}, chunk.count);
      backend_.synchronize();
      return;
    }
    const Selection all = all_columns(chunk.record);
    for_slices(chunk.count, 16384, [&](Index slice, Index size) {
      copy_on_host({chunk, slice}, {to.mapping, target + slice}, size, all);
    });
  });
}

const Digest& Inputs::digest() const {
  // It comes from the host's own values, so that it does not rest on any copy.
  if (digest_.empty()) {
    Digest sum;
    generate(0, problem_.count(), [&](const Mapping& chunk, Index first) {
      add_digest(sum, digest_on_host(chunk, first));
    });
    digest_ = std::move(sum);
  }
  return digest_;
}

void Inputs::generate(Index first, Index count,
                      const std::function<void(const Mapping&, Index)>& use) const {
  const RecordInfo& record = problem_.records().record;
  const Index most = problem_.chunk_records();
  if (chunk_.size() == 0) {
    chunk_ = Bytes(most * record.bytes, HostMemory{});
  }
  for (Index start = first; start < first + count; start += most) {
    const Index size = std::min(most, first + count - start);
    problem_.generate(start, size, chunk_.data());
    use(plain_mapping(record, size, chunk_.data()), start);
  }
}

}  // namespace layoutbench::detail
