#pragma once

// Which layouts and routes can be crossed, and which of them the presets favour.

#include "bench/backend/backend.hpp"

namespace layoutbench::detail {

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
