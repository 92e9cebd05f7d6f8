#include "bench/families/cross.hpp"

#include <fmt/core.h>

namespace layoutbench::detail {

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
