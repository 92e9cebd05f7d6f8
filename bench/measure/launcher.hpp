#pragma once

#include "bench/measure/arena.hpp"

namespace layoutbench::detail {

/// One compiled kernel, with the channel of its route.
class Launcher {
 public:
  Launcher(Arena& arena, const LayoutInfo& layout, const KernelInfo& kernel);

  /// Writes the frame for this data. Nothing reaches the device before `upload`.
  void bind(const Mapping& data, int instance = 0);
  /// Sends a frame of poison, so that an upload that is short or missing cannot pass a check.
  void spoil();
  void upload() { channel_->upload(arena_.backend.stream()); }
  void launch() { arena_.backend.launch(kernel_, *channel_, blocks_); }

  [[nodiscard]] Channel& channel() const { return *channel_; }
  [[nodiscard]] Index blocks() const { return blocks_; }

 private:
  Arena& arena_;
  const LayoutInfo& layout_;
  const KernelInfo& kernel_;
  std::unique_ptr<Channel> channel_;
  Index blocks_ = 0;
};

}  // namespace layoutbench::detail
