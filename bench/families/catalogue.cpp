#include "bench/families/catalogue.hpp"

#include <fmt/format.h>

#include <map>

#include "bench/families/families.hpp"

namespace layoutbench::detail {
namespace {

constexpr Index mebibyte = Index{1} << 20U;

std::vector<void (*)(Catalogue&)>& families() {
  static std::vector<void (*)(Catalogue&)> all;
  return all;
}

/// Whole workloads go to shards, the heaviest first and each to the lightest shard so far, since
/// a workload's sizes and families are compared with each other too.
void keep_shard(std::vector<Group>& groups, const Plan& plan) {
  std::map<std::string, Index> cells;
  for (const Group& group : groups) {
    cells[group.workload] += group.cells.size();
  }
  cells.erase("");
  std::vector<std::pair<std::string, Index>> by_weight(cells.begin(), cells.end());
  std::stable_sort(by_weight.begin(), by_weight.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  std::vector<Index> loads(plan.shard_count);
  std::map<std::string, Index> shard_of{{"", plan.shard_index}};
  for (const auto& [workload, weight] : by_weight) {
    const auto lightest = std::min_element(loads.begin(), loads.end());
    *lightest += weight;
    shard_of[workload] = static_cast<Index>(lightest - loads.begin()) + 1;
  }
  std::erase_if(groups, [&](const Group& g) { return shard_of[g.workload] != plan.shard_index; });
}

}  // namespace

Catalogue::Catalogue(const Plan& plan, const DeviceInfo& device)
    : plan_(plan), device_(device), filter_(plan.filter) {}

Index Catalogue::large_bytes() const {
  const bool quick = plan_.preset == "quick";
  const Index wanted = device_.is_cuda() ? (quick ? 320 : 1280) : (quick ? 5 : 80);
  return std::max(wanted * mebibyte, 4 * device_.l2_bytes);
}

Index Catalogue::transfer_bytes() const { return (plan_.preset == "quick" ? 64 : 256) * mebibyte; }

std::vector<Size> Catalogue::sizes(const Variant& variant, Index bytes) const {
  const WorkloadInfo& info = *variant.info;
  std::vector<Size> sizes;
  const auto add = [&](Index count, bool swept) {
    count = variant.shape(count).count();
    if (sizes.empty() || count > sizes.back().count) {
      sizes.push_back({count, swept});
    }
  };
  std::vector<Index> given = plan_.sizes.empty() ? info.sizes : plan_.sizes;
  std::sort(given.begin(), given.end());
  for (const Index count : given) {
    add(count, false);
  }
  if (!given.empty()) {
    return sizes;
  }
  // A CPU takes a second for all pairs of 2^14 records.
  const Index cap = info.pairwise && !device_.is_cuda() ? 1024 : info.max_records;
  const Index large =
      std::min({round_up(divide_up(bytes, info.record.bytes), 8192), cap, info.max_records});
  for (Index count = 1024; 2 * count <= large; count *= 4) {
    add(count, true);
  }
  add(large, false);
  return sizes;
}

void Catalogue::add(Group group) {
  const Reach least = plan_.preset == "quick"  ? Reach::quick
                      : plan_.preset == "full" ? Reach::full
                                               : Reach::filter;
  std::erase_if(group.cells, [&](const Cell& cell) {
    return cell.reach < least || !filter_.matches(full_name(cell.name));
  });
  const auto runs = [](const Cell& cell) { return cell.obstacle.empty(); };
  if (!plan_.profile && std::count_if(group.cells.begin(), group.cells.end(), runs) > 1) {
    // The seed picks the cell, so that over many runs every kind of cell is put to the test.
    std::vector<Cell> controls;
    for (const Cell& cell : group.cells) {
      if (runs(cell) && cell.make_control) {
        controls.push_back({cell.name + "/control:1", cell.reach, cell.make_control});
      }
    }
    if (!controls.empty()) {
      group.cells.push_back(controls[Random(plan_.seed, groups_.size()).below(controls.size())]);
    }
  }
  if (!group.cells.empty()) {
    groups_.push_back(std::move(group));
  }
}

std::vector<Group> Catalogue::finish() {
  if (groups_.empty()) {
    throw UsageError(fmt::format("no cell of the {} backend{} matches '{}'; the nearest are {}",
                                 device_.backend,
                                 plan_.preset.empty() ? "" : " in the " + plan_.preset + " preset",
                                 plan_.filter, fmt::join(filter_.nearest(), ", ")));
  }
  keep_shard(groups_, plan_);
  return std::move(groups_);
}

bool register_family(void (*add_groups)(Catalogue&)) {
  families().push_back(add_groups);
  return true;
}

std::vector<Group> select_groups(const Plan& plan, const DeviceInfo& device) {
  if (all_variants().empty()) {
    throw UsageError(
        "there is no workload; end the file with LAYOUTBENCH_WORKLOAD(Type, \"name\");");
  }
  Catalogue catalogue(plan, device);
  catalogue.add(ceiling_group(catalogue));
  for (const Variant& variant : all_variants()) {
    add_kernel_groups(catalogue, variant);
    if (variant.primary) {
      add_convert_groups(catalogue, variant, reach_if(!variant.info->brief, Reach::quick));
    }
    if (device.is_cuda()) {
      add_bus_groups(catalogue, variant);
    }
  }
  for (const auto add_groups : families()) {
    add_groups(catalogue);
  }
  return catalogue.finish();
}

}  // namespace layoutbench::detail
