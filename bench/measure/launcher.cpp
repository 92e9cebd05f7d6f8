#include "bench/measure/launcher.hpp"

namespace layoutbench::detail {

Launcher::Launcher(Arena& arena, const LayoutInfo& layout, const KernelInfo& kernel)
    : arena_(arena), layout_(layout), kernel_(kernel), channel_(kernel.code.open(layout.frame)) {}

void Launcher::bind(const Mapping& data, int instance) {
  const Problem& problem = arena_.problem;
  const LaunchPlan plan = plan_launch(kernel_.geometry, problem.shape(), data.row_records);
  const Mapping* const results = arena_.data.results(instance);
  const Task task{plan.sweep, results == nullptr ? nullptr : results->regions[0].base};
  std::byte* const frame = channel_->frame();
  layout_.write_view(data, frame);
  std::memcpy(frame + layout_.frame.job_offset, &task, sizeof(task));
  std::memcpy(frame + layout_.frame.params_offset, problem.params(), layout_.frame.params_bytes);
  blocks_ = plan.blocks;
}

void Launcher::spoil() {
  std::fill_n(channel_->frame(), layout_.frame.bytes, poison);
  upload();
}

}  // namespace layoutbench::detail
