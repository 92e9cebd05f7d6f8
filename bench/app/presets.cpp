#include "bench/app/presets.hpp"

#include "bench/model/errors.hpp"

namespace layoutbench::detail {
namespace {

constexpr Index mib = Index{1} << 20U;

// `quick` takes about 45 s on an H100. Each family says which reach its cells have.
// clang-format off
constexpr PresetInfo presets[] = {
    //                        large size            across     long    in a round        extra rounds
    // name   cells           GPU         host      the bus    sweeps  seconds  samples  until (s)
    {"quick", Reach::quick,    320 * mib,  5 * mib,  64 * mib, false,  0.4e-3,     5,    0.7},
    {"full",  Reach::full,    1280 * mib, 80 * mib, 256 * mib, true,   1e-3,    1000,    4},
    {"",      Reach::filter,  1280 * mib, 80 * mib, 256 * mib, false,  1e-3,    1000,    4},
};
// clang-format on

}  // namespace

const PresetInfo& find_preset(std::string_view name) {
  for (const PresetInfo& preset : presets) {
    if (name == preset.name) {
      return preset;
    }
  }
  throw UsageError("there is no preset '" + std::string(name) + "'");
}

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const PresetInfo& preset : presets) {
    if (*preset.name != '\0') {
      names.emplace_back(preset.name);
    }
  }
  return names;
}

}  // namespace layoutbench::detail
