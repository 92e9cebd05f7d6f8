#pragma once

// Each family offers its groups to the catalogue, which keeps those that the plan selects.

#include "bench/families/catalogue.hpp"
#include "bench/measure/move_trial.hpp"

namespace layoutbench::detail {

/// The records that a group of conversions or transfers moves.
struct Payload {
  /// The records are the first collection of this subject, which `workspace` keeps alive.
  const Subject& subject;
  /// The end of the keys of the group and its cells.
  Key::Parts parts;
  /// Its approximate size, for the progress line.
  Index bytes;
  SharedWorkspace workspace;
  /// Whether it is as long as `fill` made it. Each cell then takes far longer, so presets hold
  /// fewer.
  bool at_real_size = false;

  [[nodiscard]] const RecordType& type() const { return *subject.collections[0].type; }
};

Payload generated_payload(const Catalogue& catalogue, const Scenario& scenario, Index count);

Group ceiling_group(Catalogue& catalogue);
/// The launches of a scenario at each size, and the conversions and transfers of its records.
void add_scenario_groups(Catalogue& catalogue, const Scenario& scenario);
std::vector<Size> launch_sizes(const Catalogue& catalogue, const Scenario& scenario);
/// A cell for each variant, cold and warm. The workspace is the scenario's at that size.
Group variant_group(const Catalogue& catalogue, const Scenario& scenario, Size size,
                    const SharedWorkspace& workspace);
/// The variants with a `kernel` that this backend runs in one layout and on one path.
std::vector<const Variant*> kernels_in(const Subject& subject, const LayoutInfo& layout,
                                       const DeviceInfo& device, std::string_view path);
/// Conversions on the device, between `aos` and every other layout.
Group convert_group(const Catalogue& catalogue, const Payload& payload, Reach reach);
void add_convert_groups(Catalogue& catalogue, const Scenario& scenario, Reach reach);

// These need CUDA.
void add_bus_ceilings(Catalogue& catalogue, Group& group);
/// The families `transfer` and `step`, and conversions across the bus.
void add_bus_groups(Catalogue& catalogue, const Scenario& scenario);
/// The transfers and conversions alone.
void add_bus_copies(Catalogue& catalogue, const Payload& payload, Size size);
void add_conversion_baselines(Group& group, const Payload& payload);

/// What one miss fetches from DRAM: the largest stride at which a pass over a buffer still takes as
/// long as one that touches every sector.
Index measure_fetch_bytes(Backend& backend);

/// Records that are one `double`, or one 16-bit word: plain bytes for a copy to move.
const Scenario& plain_words();
const Scenario& plain_halfwords();

inline const LayoutInfo& layout_named(const Scenario& scenario, std::string_view name) {
  return scenario.subject->records[0]->layout(name);
}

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
