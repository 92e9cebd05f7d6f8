#include "bench/traffic/resolve.hpp"

#include <algorithm>
#include <array>
#include <layoutbench/bench/model/type_spelling.hpp>
#include <map>

namespace layoutbench::detail {
namespace {

constexpr Index most_traced_collections = 256;
constexpr Index most_traced_columns = 65536;

Touch make_touch(Index collection, Index column, Index position) {
  Touch touch{};
  touch.collection = collection;
  touch.column = column;
  touch.position = position;
  return touch;
}

}  // namespace

Resolver::Resolver(std::span<const Mapping> collections, FindAllocation find_allocation)
    : find_allocation_(std::move(find_allocation)) {
  std::map<Index, std::pair<Index, Touch>> by_start;
  for (const Mapping& mapping : collections) {
    TracedCollection& added = collections_.emplace_back(TracedCollection{mapping.count});
    for (Index c = 0; c < mapping.slots.size(); ++c) {
      const Index bytes = added.column_bytes.emplace_back(mapping.record.columns[c].bytes);
      if (mapping.rows() > 1 || mapping.plane_of(c).stride_bytes != bytes ||
          c >= most_traced_columns) {
        throw Error("a trace needs an array for each column, and at most 65536 columns");
      }
      if (mapping.count > 0) {
        const auto start = reinterpret_cast<std::uintptr_t>(mapping.address(c, 0));
        by_start[start] = {start + mapping.count * bytes,
                           make_touch(collections_.size() - 1, c, 0)};
      }
    }
  }
  for (const auto& [start, column] : by_start) {
    ranges_.push_back({start, column.first});
    starts_.push_back(column.second);
  }
}

Touch Resolver::touch_at(Index address) {
  const auto range = std::ranges::upper_bound(ranges_, address, {}, &AddressRange::end);
  if (range != ranges_.end() && range->start <= address) {
    Touch touch = starts_[range - ranges_.begin()];
    touch.position = address - range->start;
    return touch;
  }
  const auto holds = [&](AddressRange each) { return each.start <= address && address < each.end; };
  const Index known = std::ranges::find_if(others_, holds) - others_.begin();
  if (known == others_.size()) {
    if (collections_.size() == most_traced_collections) {
      throw Error("the kernels touch more than 256 allocations");
    }
    // Scratch memory may have been freed by now.
    constexpr Index window = Index{1} << 30U;
    const AddressRange found = find_allocation_(address);
    const Index start = address - address % window;
    others_.push_back(holds(found) ? found : AddressRange{start, start + window});
    collections_.push_back({others_.back().end - others_.back().start, {1}});
  }
  return make_touch(collections_.size() - others_.size() + known, 0,
                    address - others_[known].start);
}

TracedLaunch Resolver::resolve(RawLaunch& raw) {
  TracedLaunch launch{kernel_name(raw), raw.repeats, raw.blocks * raw.block_warps};
  const Index own_collections = collections_.size() - others_.size();
  std::map<Index, std::array<double, operations>> other_bytes;
  std::array<double, operations> all_other_bytes{};
  std::ranges::stable_sort(raw.requests, {}, &RawRequest::warp);
  Request request{};
  for (Index r = 0; r < raw.requests.size(); ++r) {
    const RawRequest& each = raw.requests[r];
    const Index last_warp = raw.requests[r == 0 ? 0 : r - 1].warp;
    request.stretch =
        std::ranges::count_if(raw.first_warps, [&](Index first) { return first <= each.warp; });
    request.block += each.warp / raw.block_warps == last_warp / raw.block_warps ? 0 : 1;
    request.warp += each.warp == last_warp ? 0 : 1;
    request.lanes = each.lanes;
    request.first_touch = launch.touches.size();
    request.bytes = each.bytes;
    request.operation = static_cast<Operation>(each.operation);
    launch.requests.push_back(request);
    for (Index lane = 0; lane < warp_lanes; ++lane) {
      if ((each.lanes >> lane & 1U) != 0) {
        const Touch touch = launch.touches.emplace_back(touch_at(each.addresses[lane]));
        if (touch.collection >= own_collections) {
          other_bytes[Index{touch.collection}][each.operation] += each.bytes;
          all_other_bytes[each.operation] += each.bytes;
        }
      }
    }
  }
  for (Index op = 0; op < operations; ++op) {
    const auto add = [&](Index collection, Index column, double bytes) {
      if (bytes > 0) {
        launch.totals.push_back({collection, column, static_cast<Operation>(op), bytes});
      }
    };
    const auto total = [&](Index r) {
      return static_cast<double>(raw.totals[r * operations + op]);
    };
    for (Index r = 0; r < ranges_.size(); ++r) {
      add(starts_[r].collection, starts_[r].column, total(r));
    }
    // Other memory has one total, which its allocations share as they do the sample.
    for (const auto& [collection, bytes] : other_bytes) {
      add(collection, 0, total(ranges_.size()) * bytes[op] / std::max(all_other_bytes[op], 1.0));
    }
  }
  return launch;
}

Trace Resolver::resolve(const Machine& machine, std::vector<RawLaunch> launches) {
  Trace trace{machine, {}, {}};
  for (RawLaunch& raw : launches) {
    trace.launches.push_back(resolve(raw));
  }
  trace.collections = collections_;
  return trace;
}

std::string kernel_name(const RawLaunch& launch) {
  if (!launch.label.empty()) {
    return launch.label;
  }
  // A plain name such as `f` is also the mangled name of a type.
  const std::string& symbol = launch.function;
  const std::string name = bare_name(symbol.starts_with("_Z") ? demangled(symbol.c_str()) : symbol);
  return name.empty() || name.starts_with("_Z") ? "kernel" : name;
}

}  // namespace layoutbench::detail
