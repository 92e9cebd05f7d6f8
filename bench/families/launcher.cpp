#include "bench/families/launcher.hpp"

#include <fmt/core.h>

namespace layoutbench::detail {

Launcher::Launcher(Arena& arena, const LayoutInfo& layout, const KernelInfo& kernel)
    : arena_(arena), layout_(layout), kernel_(kernel), channel_(kernel.code.open(layout.frame)) {}

void Launcher::bind(const Mapping& data, int copy) {
  const Problem& problem = arena_.problem();
  const LaunchPlan plan = plan_launch(kernel_.geometry, problem.shape(), data.row_records);
  const Mapping* const results = arena_.results(copy);
  const Task task{plan.sweep, results == nullptr ? nullptr : results->regions[0].base};
  std::byte* const frame = channel_->frame();
  layout_.write_view(data, frame);
  std::memcpy(frame + layout_.frame.job_offset, &task, sizeof(task));
  std::memcpy(frame + layout_.frame.params_offset, problem.device_params(),
              layout_.frame.params_bytes);
  blocks_ = plan.blocks;
}

void Launcher::spoil() {
  std::fill_n(channel_->frame(), layout_.frame.bytes, poison);
  upload();
}

std::vector<const KernelInfo*> kernels_for(const LayoutInfo& layout, const DeviceInfo& device,
                                           std::string_view path) {
  std::vector<const KernelInfo*> kernels;
  for (const KernelInfo& kernel : layout.kernels) {
    if ((kernel.run_on_host == nullptr) == device.is_cuda() &&
        (path.empty() || path == kernel.path)) {
      kernels.push_back(&kernel);
    }
  }
  return kernels;
}

std::string obstacle_of(const LayoutInfo& layout, const KernelInfo& kernel) {
  const char* const obstacle = kernel.code.obstacle;
  return obstacle == nullptr ? "" : fmt::format(fmt::runtime(obstacle), layout.frame.bytes);
}

bool is_main_layout(const LayoutInfo& layout) {
  return layout.name == "aos" || layout.name == "soa";
}

bool is_main_route(const KernelInfo& kernel) {
  return std::string_view(kernel.route.name) == "argument";
}

bool in_short_cross(const LayoutInfo& layout, const KernelInfo& kernel) {
  return is_main_route(kernel) || is_main_layout(layout);
}

}  // namespace layoutbench::detail
