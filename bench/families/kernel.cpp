// The family `kernel`: one launch, cold and warm, in every layout, by every route, on each path.

#include <fmt/core.h>

#include "bench/app/workload_json.hpp"
#include "bench/families/cross.hpp"
#include "bench/families/families.hpp"
#include "bench/measure/kernel_trial.hpp"

namespace layoutbench::detail {
namespace {

Reach reach_of(const Variant& variant, Size size, const LayoutInfo& layout,
               const KernelInfo& kernel, Cache cache) {
  const bool brief = variant.info->brief;
  if (size.giant) {
    return reach_if(layout.name == "soa" && is_main_route(kernel) && cache == Cache::cold,
                    Reach::full);
  }
  if (brief && cache == Cache::warm) {
    return Reach::filter;
  }
  if (size.swept) {
    return reach_if(variant.primary && is_main_route(kernel), brief ? Reach::full : Reach::quick);
  }
  return reach_if(!brief || in_short_cross(layout, kernel), Reach::quick,
                  reach_if(variant.primary, Reach::full));
}

std::string size_obstacle(const WorkloadInfo& info, Index count) {
  if (count > info.max_records) {
    return fmt::format("the workload takes at most {} records", info.max_records);
  }
  return info.pairwise && count == 1 ? "one record makes no pair" : "";
}

Group kernel_group(const Catalogue& catalogue, const Variant& variant, Size size) {
  const WorkloadInfo& info = *variant.info;
  const DeviceInfo& device = catalogue.device();
  const std::string tail = fmt::format("{}/n:{}", variant.keys(), size.count);
  const Index effort_bytes = size.count * (info.pairwise ? size.count / 4 : info.record.bytes);
  Group group{fmt::format("kernel/{}{}", info.name, tail), info.name,
              device_effort(catalogue, effort_bytes)};
  // On a CPU every group would be too unsteady, and stay so.
  group.sharpened = device.is_cuda();
  group.describe = [variant, size] { return workload_json(variant, size.count); };
  const SharedArena arena = share_arena(variant, size.count, catalogue.plan().seed);
  const std::string wrong_size = size_obstacle(info, size.count);

  for (const Cache cache : {Cache::cold, Cache::warm}) {
    const auto name = [&](const std::string& layout, const char* route, const std::string& path) {
      return fmt::format("kernel/{}/layout:{}/route:{}/path:{}/cache:{}{}", info.name, layout,
                         route, path, cache == Cache::cold ? "cold" : "warm", tail);
    };
    for (const LayoutInfo& layout : info.layouts) {
      if (kernels_for(layout, device).empty()) {
        group.cells.push_back({name(layout.name, "argument", "scalar"), Reach::quick, nullptr,
                               "the body is device_only, and the host backend has no GPU"});
      }
      for (const KernelInfo* kernel : kernels_for(layout, device)) {
        group.cells.push_back(
            {name(layout.name, kernel->route.name, kernel->path),
             reach_of(variant, size, layout, *kernel, cache),
             kernel_trial(arena, {&layout}, kernel, cache),
             wrong_size.empty() ? obstacle_of(layout, *kernel) : wrong_size,
             size.giant ? nullptr : kernel_trial(arena, {&layout, 1}, kernel, cache)});
      }
    }
    for (const TwinInfo& twin : info.twins) {
      if ((twin.kernel != nullptr) == device.is_cuda()) {
        group.cells.push_back({name(twin.layout, "argument", twin.path + "_twin"),
                               reach_if(!size.swept, Reach::quick),
                               kernel_trial(arena, {&find_layout(info, twin.layout)}, &twin, cache),
                               wrong_size});
      }
    }
  }
  return group;
}

/// The full preset follows a kernel that streams past the large size. One that touches a small part
/// of each record is so short there that starting it is a twentieth of its time.
void extend_sweep(std::vector<Size>& sizes, const WorkloadInfo& info) {
  if (info.reads_around || info.pairwise || info.width != nullptr) {
    return;
  }
  for (const Size size :
       {Size{4 * sizes.back().count, true}, Size{(Index{1} << 31U) + 1, true, true}}) {
    if (size.count <= info.max_records && size.count > sizes.back().count &&
        !(size.giant && info.brief)) {
      sizes.push_back(size);
    }
  }
}

}  // namespace

void add_kernel_groups(Catalogue& catalogue, const Variant& variant) {
  std::vector<Size> sizes = catalogue.sizes(variant, catalogue.large_bytes());
  const Plan& plan = catalogue.plan();
  if (plan.preset == "full" && plan.sizes.empty() && variant.info->sizes.empty() &&
      catalogue.device().is_cuda()) {
    extend_sweep(sizes, *variant.info);
  }
  for (const Size size : sizes) {
    catalogue.add(kernel_group(catalogue, variant, size));
  }
}

}  // namespace layoutbench::detail
