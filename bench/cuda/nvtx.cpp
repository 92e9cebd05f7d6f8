#include "bench/core/nvtx.hpp"

#include <nvtx3/nvtx3.hpp>
#include <unordered_map>

namespace layoutbench::detail {
namespace {

struct Domain {
  static constexpr const char* name = "layoutbench";
};

/// In the order of `Phase`; the Okabe-Ito colours.
constexpr std::uint32_t colours[] = {0xff0072b2, 0xff999999, 0xffe69f00,
                                     0xffcc79a7, 0xff009e73, 0xff56b4e9};

}  // namespace

void push_range(const std::string& name, Phase phase) {
  // By default `nsys -c nvtx` starts a capture only on a registered string.
  static std::unordered_map<std::string, nvtx3::registered_string_in<Domain>> registered;
  const auto& message = registered.try_emplace(name, name).first->second;
  const nvtx3::event_attributes attributes{message, nvtx3::color{colours[static_cast<int>(phase)]}};
  nvtxDomainRangePushEx(nvtx3::domain::get<Domain>(), attributes.get());
}

void pop_range() { nvtxDomainRangePop(nvtx3::domain::get<Domain>()); }

}  // namespace layoutbench::detail
