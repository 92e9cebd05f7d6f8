#include "bench/data/problem.hpp"

#include <fmt/core.h>

#include "bench/backend/parallel.hpp"
#include "bench/backend/recovery.hpp"
#include "bench/data/values.hpp"

namespace layoutbench::detail {

void require_room(Index needed_bytes, Index free_bytes, const char* where) {
  if (needed_bytes > free_bytes) {
    throw TooLarge(fmt::format("needs {} bytes of {} memory, and {} are free", needed_bytes, where,
                               free_bytes));
  }
}

Problem::Problem(Backend& backend, Variant variant, Index count, Index seed)
    : backend_(backend),
      variant_(std::move(variant)),
      shape_(variant_.shape(count)),
      seed_(seed),
      setup_(shape_, variant_.choices, seed) {
  const Index bytes = shape_.count() * info().record.bytes;
  require_room(bytes + shape_.count() * info().result.bytes, backend.free_bytes(),
               backend.info().is_cuda() ? "device" : "host");
  const Suspect suspect = Suspect::shared_step("while its inputs were made, the workload");
  prepare_params();
  if (info().device_only && (info().reads_around || info().pairwise)) {
    const Bytes all(bytes, backend.memory());
    each_chunk([&](const Mapping& chunk, Index first) {
      backend.memory().write(all.data() + first * chunk.record.bytes, chunk.regions[0].base,
                             chunk.bytes());
    });
    all_ = all;
  } else if (info().reads_around || info().pairwise) {
    require_room(bytes, available_host_bytes(), "host");
    const Bytes all(bytes, HostMemory{});
    generate(0, shape_.count(), all.data());
    all_ = all;
  }
}

void Problem::prepare_params() {
  if (info().prepare == nullptr) {
    return;
  }
  host_params_ = Bytes(info().params_bytes, HostMemory{});
  info().prepare(host_params_.data(), setup_);
  device_params_ = Bytes(info().params_bytes, HostMemory{});
  std::memcpy(device_params_.data(), host_params_.data(), info().params_bytes);
  for (const Setup::SideArray& array : setup_.arrays_) {
    const Index offset = reinterpret_cast<std::uintptr_t>(array.pointer_in_params) -
                         reinterpret_cast<std::uintptr_t>(host_params_.data());
    if (offset >= info().params_bytes) {
      throw Error("setup.allocate takes an Array that is a member of Params, not a copy of one");
    }
    const Bytes& copy =
        device_arrays_.emplace_back(std::max<Index>(array.bytes, 1), backend_.memory());
    if (array.bytes > 0) {
      backend_.memory().write(copy.data(), array.elements.get(), array.bytes);
    }
    const std::byte* const address = copy.data();
    std::memcpy(device_params_.data() + offset, &address, sizeof(address));
    array_bytes_ += array.bytes;
  }
}

Index Problem::visited() const {
  const Index columns = info().grid_columns;
  return columns == 0 ? count() : shape_.height() * std::min(columns, shape_.width());
}

bool Problem::visits(Index index) const {
  return info().grid_columns == 0 || index % shape_.width() < info().grid_columns;
}

Place Problem::place(Index index) const {
  return {index,          count(),        index / shape_.width(), index % shape_.width(),
          shape_.width(), shape_.height()};
}

Index Problem::chunk_records() const {
  // Small beside the data set, and large beside the cost of starting threads.
  const Index chunk_bytes =
      std::clamp(count() * info().record.bytes / 32, Index{16} << 20U, Index{128} << 20U);
  return std::min(count(), round_up(chunk_bytes / info().record.bytes + 1, 256));
}

void Problem::generate(Index first, Index count, std::byte* records) const {
  const RecordInfo& record = info().record;
  const bool at_hand = all_.size() > 0 && !info().device_only;
  for_slices(count, divide_up(Index{128} * 1024, record.bytes), [&](Index start, Index size) {
    std::byte* const slice = records + start * record.bytes;
    if (at_hand) {
      std::memcpy(slice, all_.data() + (first + start) * record.bytes, size * record.bytes);
      return;
    }
    std::memset(slice, 0, size * record.bytes);
    for (Index i = 0; i < size; ++i) {
      Random random(seed_, first + start + i);
      for (const Column& column : record.columns) {
        generate_value(column, slice + i * record.bytes + column.offset_bytes, random);
      }
      if (info().init != nullptr) {
        info().init(slice + i * record.bytes, place(first + start + i), random);
      }
    }
  });
}

void Problem::each_chunk(const std::function<void(const Mapping&, Index)>& use) const {
  const Bytes chunk(chunk_records() * info().record.bytes, HostMemory{});
  for (Index first = 0; first < count(); first += chunk_records()) {
    const Index size = std::min(chunk_records(), count() - first);
    {
      const Suspect suspect = Suspect::shared_step("while its inputs were made, the workload");
      generate(first, size, chunk.data());
    }
    use(plain_mapping(info().record, size, chunk.data()), first);
  }
}

const Digest& Problem::input_digest() const {
  if (input_digest_.empty()) {
    Digest sum;
    each_chunk(
        [&](const Mapping& chunk, Index first) { add_digest(sum, digest_on_host(chunk, first)); });
    input_digest_ = std::move(sum);
  }
  return input_digest_;
}

void Problem::run_reference(Index first, Index count, std::byte* records, std::byte* results,
                            Observer* observer) const {
  const Index result_bytes = info().result.bytes;
  std::fill_n(results, count * result_bytes, poison);
  if (info().device_only) {
    run_reference_on_device(
        {place(first), count, records, results, all_.data(), device_params(), nullptr});
    return;
  }
  // An observer is not thread-safe, and gets one slice.
  const Index slice = observer != nullptr ? count : info().pairwise ? 16 : 4096;
  for_slices(count, slice, [&](Index start, Index size) {
    info().reference({place(first + start), size, records + start * info().record.bytes,
                      results + start * result_bytes, all_.data(), host_params_.data(), observer},
                     nullptr);
  });
}

void Problem::run_reference_on_device(ReferenceCall call) const {
  const Memory& memory = backend_.memory();
  const auto upload = [&](const std::byte* host, Index bytes) {
    Bytes device(std::max<Index>(bytes, 1), memory);
    memory.write(device.data(), host, bytes);
    return device;
  };
  const auto download = [&](const RecordInfo& record, const Bytes& device, std::byte* host) {
    backend_.copy({plain_mapping(record, call.count, device.data()), true},
                  {plain_mapping(record, call.count, host), false}, call.count);
  };
  const Bytes records = upload(call.records, call.count * info().record.bytes);
  const Bytes results = upload(call.results, call.count * info().result.bytes);
  const Bytes params = upload(call.params, info().params_bytes);
  info().reference(
      {call.place, call.count, records.data(), results.data(), call.all, params.data(), nullptr},
      backend_.stream());
  download(info().record, records, call.records);
  if (info().result.bytes > 0) {
    download(info().result, results, call.results);
  }
  backend_.synchronize();
}

}  // namespace layoutbench::detail
