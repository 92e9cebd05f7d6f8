#include "bench/check/verifier.hpp"

#include <fmt/core.h>

#include <map>
#include <mutex>

#include "bench/backend/parallel.hpp"
#include "bench/backend/recovery.hpp"
#include "bench/data/values.hpp"

namespace layoutbench::detail {

void Verifier::verify(const Mapping& data, const Mapping* results) {
  Digest digest = backend_.digest(data);
  if (results != nullptr) {
    const Digest more = backend_.digest(*results);
    digest.insert(digest.end(), more.begin(), more.end());
  }
  if (passed_.contains(digest)) {
    return;
  }
  const WorkloadInfo& info = problem_.info();
  const Index most = problem_.chunk_records();
  for (Chunk* chunk : {&before_, &expected_, &got_}) {
    if (chunk->records.size() == 0) {
      *chunk = {{most * info.record.bytes, HostMemory{}}, {most * info.result.bytes, HostMemory{}}};
    }
  }
  bool idle_kernel_fails = false;
  for (Index first = 0; first < problem_.count(); first += most) {
    const Index count = std::min(most, problem_.count() - first);
    load_expected(first, count);
    backend_.copy({data, true, first},
                  {plain_mapping(info.record, count, got_.records.data()), false}, count);
    if (results != nullptr) {
      backend_.copy({*results, true, first},
                    {plain_mapping(info.result, count, got_.results.data()), false}, count);
    }
    backend_.synchronize();
    if (const auto wrong = compare(got_, first, count)) {
      throw Error("wrong result: " + *wrong);
    }
    idle_kernel_fails = idle_kernel_fails || compare(before_, first, count).has_value();
  }
  if (!idle_kernel_fails) {
    throw Error(fmt::format(
        "the body changes no field of {} by more than the tolerance, so a kernel that does nothing "
        "would pass; give it other parameters or inputs, or a tighter tolerance",
        info.record_name));
  }
  passed_.insert(std::move(digest));
}

void Verifier::load_expected(Index first, Index count) {
  if (std::exchange(loaded_first_, std::nullopt) != first) {
    const Suspect suspect = Suspect::shared_step("on a plain array, the workload");
    problem_.generate(first, count, before_.records.data());
    std::fill_n(before_.results.data(), before_.results.size(), poison);
    std::memcpy(expected_.records.data(), before_.records.data(),
                count * problem_.info().record.bytes);
    problem_.run_reference(first, count, expected_.records.data(), expected_.results.data());
  }
  loaded_first_ = first;
}

std::optional<std::string> Verifier::compare(const Chunk& got, Index first, Index count) const {
  std::map<Index, std::string> faults;
  std::mutex mutex;
  for_slices(count, 4096, [&](Index start, Index size) {
    if (auto fault = compare_slice(got, first, start, size)) {
      const std::lock_guard lock(mutex);
      faults[start] = std::move(*fault);
    }
  });
  return faults.empty() ? std::nullopt : std::optional(faults.begin()->second);
}

std::optional<std::string> Verifier::compare_slice(const Chunk& got, Index first, Index start,
                                                   Index count) const {
  const WorkloadInfo& info = problem_.info();
  for (const bool is_result : {false, true}) {
    const RecordInfo& record = is_result ? info.result : info.record;
    const auto values = [&](const Chunk& chunk, Index offset_bytes) {
      const Bytes& bytes = is_result ? chunk.results : chunk.records;
      return Values{bytes.data() + start * record.bytes + offset_bytes, record.bytes, count};
    };
    if (std::memcmp(values(got, 0)[0], values(expected_, 0)[0], count * record.bytes) == 0) {
      continue;
    }
    for (Index c = 0; c < record.columns.size(); ++c) {
      const Column& column = record.columns[c];
      const Values expected = values(expected_, column.offset_bytes);
      const Values actual = values(got, column.offset_bytes);
      const bool updated = !is_result && std::ranges::binary_search(info.updates, c);
      std::optional<Tolerance> tolerance;
      if (is_result || updated || std::ranges::binary_search(info.writes, c)) {
        const Values before = updated ? values(before_, column.offset_bytes) : Values{};
        tolerance = info.tolerance ? info.tolerance : default_tolerance(column, expected, before);
      }
      if (const auto i = first_difference(column, actual, expected, tolerance)) {
        return fmt::format("{} of record {} is {}, and should be {}",
                           is_result ? "the result" : info.record_name + "." + info.column_names[c],
                           first + start + *i, format_value(column, actual[*i]),
                           format_value(column, expected[*i]));
      }
    }
  }
  return std::nullopt;
}

}  // namespace layoutbench::detail
