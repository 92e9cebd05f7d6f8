#include "bench/check/record_runner.hpp"

#include <map>

#include "bench/backend/host/body_probe.hpp"
#include "bench/backend/parallel.hpp"
#include "bench/backend/time_limit.hpp"
#include "bench/model/errors.hpp"

namespace layoutbench::detail {
namespace {

template <class T>
const T& required(const std::optional<T>& part) {
  if (!part) {
    throw Error("a record function needs declared fields");
  }
  return *part;
}

}  // namespace

template <class T>
T* RecordRunner::send(Bytes& room, std::span<const T> values) {
  if (values.empty()) {
    return nullptr;
  }
  if (room.size() < values.size_bytes()) {
    room = Bytes(values.size_bytes(), backend_.memory());
  }
  backend_.copy_bytes(room.data(), values.data(), values.size_bytes());
  return reinterpret_cast<T*>(room.data());
}

RecordRunner::RecordRunner(const Problem& problem)
    : backend_(problem.backend()),
      problem_(problem),
      function_(required(problem.subject().per_record)),
      declared_(required(problem.collections()[0].declared)),
      scratch_(problem.collections(), problem.chunk_records(), backend_.memory()) {
  send(params_, std::span(problem.parameters(), problem.subject().parameter_bytes));
}

void RecordRunner::make_room(Index count) {
  if (scratch_.count() < count) {
    scratch_ = Batch(problem_.collections(), count, backend_.memory());
  }
}

Batch RecordRunner::run(const Batch& before, const Setting& setting) {
  const std::span collections = problem_.collections();
  const Index count = before.count();
  make_room(count);
  Index reads = 0;
  // The number of reads is known only after a run, which is repeated if they did not fit.
  do {
    if (setting.reads != nullptr && reads_.size() <= reads * sizeof(OtherRead)) {
      reads_ = Bytes((reads + 1) * sizeof(OtherRead), backend_.memory());
    }
    for (Index o = 0; o < collections.size(); ++o) {
      backend_.copy_bytes(scratch_.element(o, 0), before.element(o, 0),
                          count * collections[o].element().bytes);
    }
    reads = execute(count, setting);
  } while (reads * sizeof(OtherRead) > reads_.size());

  if (setting.reads != nullptr && reads > 0) {
    setting.reads->resize(reads);
    backend_.copy_bytes(setting.reads->data(), reads_.data(), reads * sizeof(OtherRead));
  }
  Batch after(collections, count);
  for (Index o = 0; o < collections.size(); ++o) {
    backend_.copy_bytes(after.element(o, 0), scratch_.element(o, 0),
                        count * collections[o].element().bytes);
  }
  return after;
}

Digest RecordRunner::digest(Index first, Index count) {
  const std::span collections = problem_.collections();
  make_room(count);
  problem_.inputs(0).copy_to({scratch_.mapping(0, count), true}, first, count);
  for (Index o = 1; o < collections.size(); ++o) {
    backend_.fill(scratch_.element(o, 0), count * collections[o].element().bytes, poison);
  }
  execute(count, {.first = first});
  Digest all;
  for (Index o = 0; o < collections.size(); ++o) {
    std::ranges::copy(backend_.inspector().digest(scratch_.mapping(o, count), first),
                      std::back_inserter(all));
  }
  return all;
}

Index RecordRunner::execute(Index count, const Setting& setting) {
  RecordLog log{};
  const Mapping& kept = problem_.inputs(0).kept();
  const RecordCall call{
      .place = problem_.place(setting.first),
      .count = count,
      .indices = send(indices_, setting.indices),
      .records = scratch_.element(0, 0),
      .results = problem_.collections().size() > 1 ? scratch_.element(1, 0) : nullptr,
      .all = kept.count > 0 ? kept.regions[0].base : nullptr,
      .params = params_.data(),
      .masks = send(masks_, setting.masks),
      .log = send(log_, std::span<const RecordLog>(&log, 1)),
      .reads = setting.reads != nullptr ? reinterpret_cast<OtherRead*>(reads_.data()) : nullptr,
      .read_capacity = reads_.size() / sizeof(OtherRead)};
  try {
    const TimeLimit limit;
    launch(call);
    backend_.copy_bytes(&log, call.log, sizeof(log));
  } catch (const Error& error) {
    // Here the caller's crash scope still stands. Later the blame would fall on each cell in turn.
    if (!backend_.alive()) {
      restart_after(std::string("lost the CUDA context: ") + error.what());
    }
    throw;
  }
  if (log.bad_indices > 0) {
    throw Error(log.first_bad_index.message());
  }
  return log.reads;
}

void RecordRunner::launch(const RecordCall& call) const {
  if (backend_.info().kind.gpu) {
    if (function_.on_device == nullptr) {
      throw Skip("the workload was not compiled by nvcc");
    }
    function_.on_device(call, backend_.stream());
    return;
  }
  if (const char* const obstacle = host_obstacle_of(call)) {
    throw Skip(obstacle);
  }
  const Index records_for_a_thread = function_.pairwise ? 16 : 4096;
  for_slices(call.count, records_for_a_thread,
             [&](Index first, Index count) { function_.on_host(call, first, count); });
}

const char* RecordRunner::host_obstacle_of(const RecordCall& call) const {
  if (function_.on_host == nullptr || !problem_.subject().compiled_by_nvcc) {
    return function_.on_host == nullptr ? device_code_obstacle : nullptr;
  }
  // Trying takes child processes, so each function is tried once, on the first records that it
  // gets.
  static std::map<decltype(function_.on_host), const char*> obstacles;
  if (!obstacles.contains(function_.on_host)) {
    obstacles[function_.on_host] = host_obstacle([&] {
      function_.on_host(call, 0, call.count);
      std::uint64_t hash = 0;
      for (const Collection& each : problem_.collections()) {
        hash += hash_value<std::uint8_t>(scratch_.element(each.position, 0),
                                         call.count * each.element().bytes, 0);
      }
      return hash;
    });
  }
  return obstacles[function_.on_host];
}

}  // namespace layoutbench::detail
