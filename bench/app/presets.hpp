#pragma once

#include <string_view>

#include "bench/model/plan.hpp"

namespace layoutbench::detail {

/// The preset of this name; the empty name stands for a filter alone. Throws `UsageError`.
const PresetInfo& find_preset(std::string_view name);

/// The names that `--preset` takes. The first is the default.
std::vector<std::string> preset_names();

}  // namespace layoutbench::detail
