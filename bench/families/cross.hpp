#pragma once

// Which layouts and routes can be crossed, and which of them the presets favour.

#include "bench/measure/cell.hpp"

namespace layoutbench::detail {

/// The kernels of a layout that this backend runs, on one path or on all.
std::vector<const KernelInfo*> kernels_for(const LayoutInfo& layout, const DeviceInfo& device,
                                           std::string_view path = {});

/// Why CUDA does not allow this kernel; empty if it does.
std::string obstacle_of(const LayoutInfo& layout, const KernelInfo& kernel);
/// Why the workload or program cannot have this size; empty if it can.
std::string size_obstacle(const WorkloadInfo& info, Index count);

/// The presets always hold the short cross: every layout on the main route, and every route on the
/// main layouts.
inline constexpr const char* main_route = "argument";
bool is_main_layout(std::string_view layout);
bool is_main_route(const KernelInfo& kernel);

/// Whether a pilot is faster by more than its own error.
bool leads(const Pilot& pilot, double other_seconds);

/// Whether a cell outside the short cross might be the fastest of all: its route has beaten the
/// main route in some layout and come near the best there, or its layout has beaten the main
/// layouts.
bool might_win(const Key& cell, std::span<const Pilot> pilots);

}  // namespace layoutbench::detail
