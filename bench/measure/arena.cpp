#include "bench/measure/arena.hpp"

#include <fmt/core.h>

#include "bench/backend/parallel.hpp"
#include "bench/check/probe.hpp"

namespace layoutbench::detail {
namespace {

/// Left free for guards, pitch, the routes and the library's copies.
constexpr Index spare_bytes = Index{128} << 20U;

/// Lays the regions one after the other from `start`, and returns the bytes that they take.
Index lay_out(Mapping& mapping, std::byte* start) {
  Index offset = 0;
  for (Region& region : mapping.regions) {
    region.pitch_bytes = host_pitch_bytes(region);
    region.base = start == nullptr ? nullptr : start + offset;
    offset += round_up(region.rows * region.pitch_bytes, host_alignment);
  }
  return offset;
}

Index footprint_bytes(Mapping mapping) { return lay_out(mapping, nullptr); }

}  // namespace

Arena::Arena(Backend& backend, const Variant& variant, Index count, Index seed)
    : backend_(backend),
      guarded_(backend.memory()),
      problem_(backend, variant, count, seed),
      verifier_(backend, problem_),
      traffic_source_([this](Backend& measured) {
        if (!problem_.info().device_only) {
          require_declared_fields(problem_);
        }
        return std::make_shared<TrafficModel>(problem_, measured);
      }),
      places_(seed, count) {
  const RecordInfo& record = problem_.info().record;
  if (problem_.count() * record.bytes < backend.free_bytes() / 12) {
    Storage inputs(struct_mapping(record, problem_.count(), record.bytes), backend.memory());
    copy_inputs({inputs.mapping(), true});
    inputs_ = std::move(inputs);
  }
}

const Mapping& Arena::on_device(DataSet wanted, bool for_check, std::optional<DataSet> keep) {
  if (const auto found = data_sets_.find(wanted); found != data_sets_.end()) {
    return found->second.mapping();
  }
  Mapping mapping = wanted.layout->map(problem_.shape());
  const Index needed = footprint_bytes(mapping) + spare_bytes;
  if (needed > backend_.free_bytes()) {
    takes_turns_ = true;
    std::erase_if(data_sets_, [&](const auto& entry) {
      return entry.first.layout != nullptr && entry.first != keep;
    });
    require_room(needed, backend_.free_bytes(), backend_.info().is_cuda() ? "device" : "host");
  }
  Storage storage(std::move(mapping), guarded_);
  if (!for_check) {
    copy_inputs({storage.mapping(), true});
  }
  return (data_sets_[wanted] = std::move(storage)).mapping();
}

Mapping Arena::on_host(const LayoutInfo& layout, const Memory& kind) {
  Bytes& bytes = host_bytes_[&kind];
  Mapping mapping = layout.map(problem_.shape());
  if (const Index needed = footprint_bytes(mapping); needed > bytes.size()) {
    backend_.synchronize();
    bytes = {};
    // Pinning most of the host's memory would stall the machine.
    require_room(needed + needed / 4, available_host_bytes(), "host");
    bytes = Bytes(needed, kind);
  }
  lay_out(mapping, bytes.data());
  return mapping;
}

const Mapping* Arena::results(int copy) {
  const RecordInfo& result = problem_.info().result;
  if (result.bytes == 0) {
    return nullptr;
  }
  const DataSet wanted{nullptr, copy};
  if (!data_sets_.contains(wanted)) {
    data_sets_.emplace(wanted,
                       Storage(struct_mapping(result, problem_.count(), result.bytes), guarded_));
  }
  return &data_sets_[wanted].mapping();
}

void Arena::rearrange(Index round) {
  if (std::exchange(round_, round) == round || takes_turns_ || inputs_.mapping().count == 0) {
    return;
  }
  std::vector<std::pair<DataSet, Mapping>> order;
  Index bytes = 0;
  for (const auto& [data_set, storage] : data_sets_) {
    order.emplace_back(data_set, storage.mapping());
    bytes += Slab::room_for(storage.mapping());
  }
  backend_.synchronize();
  data_sets_.clear();
  if (!slab_) {
    slab_.emplace(backend_, bytes);
  }
  slab_->clear();
  std::shuffle(order.begin(), order.end(), places_);
  for (auto& [data_set, mapping] : order) {
    slab_->leave_gap(places_);
    const Storage& moved = data_sets_[data_set] = Storage(std::move(mapping), *slab_);
    if (data_set.layout != nullptr) {
      copy_inputs({moved.mapping(), true});
    }
  }
}

void Arena::spoil(End data) {
  backend_.synchronize();
  for (const Region& region : data.mapping.regions) {
    const Index bytes = region.rows * region.pitch_bytes;
    if (data.on_device) {
      backend_.fill(region.base, bytes, poison);
    } else {
      for_slices(bytes, Index{1} << 20U, [&](Index first, Index count) {
        std::fill_n(region.base + first, count, poison);
      });
    }
  }
}

void Arena::fill(End data) {
  spoil(data);
  copy_inputs(data);
}

void Arena::refresh(const Mapping& data) {
  if (inputs_.mapping().count > 0) {
    copy_inputs({data, true});
  }
}

void Arena::copy_inputs(End data) {
  if (data.on_device && inputs_.mapping().count > 0) {
    backend_.copy({inputs_.mapping(), true}, data, problem_.count());
  } else {
    problem_.each_chunk([&](const Mapping& chunk, Index first) {
      if (data.on_device) {
        backend_.copy({chunk, false}, {data.mapping, true, first}, chunk.count);
        backend_.synchronize();
        return;
      }
      const Selection all = all_columns(chunk.record);
      for_slices(chunk.count, 16384, [&](Index start, Index count) {
        copy_on_host({chunk, start}, {data.mapping, first + start}, count, all);
      });
    });
  }
  backend_.synchronize();
}

void Arena::require_inputs(End data) {
  backend_.synchronize();
  const Digest got = data.on_device ? backend_.digest(data.mapping) : digest_on_host(data.mapping);
  const Digest& expected = problem_.input_digest();
  const auto wrong = std::mismatch(got.begin(), got.end(), expected.begin()).first;
  if (wrong != got.end()) {
    throw Error(fmt::format("wrong result: {}.{} did not arrive as it was sent",
                            problem_.info().record_name,
                            problem_.info().column_names[wrong - got.begin()]));
  }
  if (data.on_device) {
    require_guards(backend_, data.mapping);
  }
}

void Arena::require_outputs(const Mapping& data, int copy) {
  backend_.synchronize();
  require_guards(backend_, data);
  if (results(copy) != nullptr) {
    require_guards(backend_, *results(copy));
  }
  verifier_.verify(data, results(copy));
}

const TrafficModel& Arena::traffic() {
  traffic_ = traffic_source_.get(backend_);
  return *traffic_;
}

SharedArena share_arena(const Variant& variant, Index count, Index seed) {
  return SharedArena(
      [=](Backend& backend) { return std::make_shared<Arena>(backend, variant, count, seed); });
}

}  // namespace layoutbench::detail
