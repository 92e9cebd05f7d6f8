#pragma once

#include "bench/data/arena.hpp"

namespace layoutbench::detail {

/// One compiled kernel, with the channel of its route.
class Launcher {
 public:
  Launcher(Arena& arena, const LayoutInfo& layout, const KernelInfo& kernel);

  /// Writes the frame for this data. Nothing reaches the device before `upload`.
  void bind(const Mapping& data, int copy = 0);
  /// Sends a frame of poison, so that an upload that is short or missing cannot pass a check.
  void spoil();
  void upload() { channel_->upload(arena_.backend().stream()); }
  void launch() { arena_.backend().launch(kernel_, *channel_, blocks_); }

  [[nodiscard]] Channel& channel() const { return *channel_; }
  [[nodiscard]] Index blocks() const { return blocks_; }

 private:
  Arena& arena_;
  const LayoutInfo& layout_;
  const KernelInfo& kernel_;
  std::unique_ptr<Channel> channel_;
  Index blocks_ = 0;
};

/// The kernels of a layout that this backend runs, on one path or on all.
std::vector<const KernelInfo*> kernels_for(const LayoutInfo& layout, const DeviceInfo& device,
                                           std::string_view path = {});

/// Why CUDA does not allow this kernel; empty if it does.
std::string obstacle_of(const LayoutInfo& layout, const KernelInfo& kernel);

/// Whether a cell is in the part of the cross that the presets always hold: every layout on
/// `argument`, and every route on `aos` and `soa`.
bool in_short_cross(const LayoutInfo& layout, const KernelInfo& kernel);

bool is_main_layout(const LayoutInfo& layout);
bool is_main_route(const KernelInfo& kernel);

}  // namespace layoutbench::detail
