#pragma once

// Each family offers its groups to the catalogue, which keeps those that the plan selects.

#include "bench/families/catalogue.hpp"
#include "bench/measure/move_trial.hpp"

namespace layoutbench::detail {

/// The records that a group of conversions or transfers moves: a workload's, or one collection of a
/// program.
struct Cargo {
  const WorkloadInfo& info;
  /// The end of the keys of the group and its cells.
  Key::Parts parts;
  /// About so many, for the progress line.
  Index bytes;
  SharedArena arena;
};

Cargo workload_cargo(const Catalogue& catalogue, const Variant& variant, Index count);

Group ceiling_group(Catalogue& catalogue);
void add_kernel_groups(Catalogue& catalogue, const Variant& variant);
/// The family `program`, and the conversions and transfers of each collection.
void add_program_groups(Catalogue& catalogue, const Variant& variant);
/// Conversions on the device, between `aos` and every other layout.
Group convert_group(const Catalogue& catalogue, const Cargo& cargo, Reach reach);
void add_convert_groups(Catalogue& catalogue, const Variant& variant, Reach reach);

// These need CUDA.
void add_bus_ceilings(Catalogue& catalogue, Group& group);
/// The families `transfer` and `step`, and conversions across the bus.
void add_bus_groups(Catalogue& catalogue, const Variant& variant);
void add_collection_bus_groups(Catalogue& catalogue, const Cargo& cargo);
void add_conversion_baselines(Group& group, const Cargo& cargo);

/// What one miss fetches from DRAM: the largest stride at which a pass over a buffer still takes as
/// long as one that touches every sector.
Index measure_fetch_bytes(Backend& backend);

/// Records that are one `double`, or one 16-bit word: plain bytes for a copy to move.
const Variant& plain_words();
const Variant& plain_halfwords();

/// A guess at the seconds for so many bytes on the device, for the progress line.
inline double device_effort(const Catalogue& catalogue, Index bytes) {
  return static_cast<double>(bytes) / catalogue.device().kind.bytes_per_second;
}

inline Key::Parts::value_type count_part(Index count) { return {"n", std::to_string(count)}; }
inline Key::Parts::value_type bytes_part(Index bytes) { return {"bytes", std::to_string(bytes)}; }

/// The key of a cell: its own parts, and then those that it shares with its group.
inline Key cell_key(const Group& group, Key::Parts own) {
  own.insert(own.end(), group.key.parts.begin(), group.key.parts.end());
  return {group.key.family, group.key.workload, std::move(own)};
}

/// The key of a conversion on the device.
inline Key conversion_key(const Group& group, const Move& move, const char* method) {
  return cell_key(group, {{"from", move.from.data.layout->name},
                          {"to", move.to.data.layout->name},
                          {"method", method}});
}

}  // namespace layoutbench::detail
