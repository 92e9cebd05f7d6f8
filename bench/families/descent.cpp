#include "bench/families/descent.hpp"

#include <tuple>

#include "bench/families/cross.hpp"

namespace layoutbench::detail {
namespace {

Index differences(const StepCode& code, const Assignment& layouts, std::string_view route) {
  Index count = code.route == route ? 0 : 1;
  for (Index r = 0; r < layouts.size(); ++r) {
    count += code.layouts[r] == layouts[r] ? 0 : 1;
  }
  return count;
}

}  // namespace

const StepCode* Descent::code_of(const Key& cell) const {
  const auto found = codes_.find(cell.name());
  return found == codes_.end() ? nullptr : found->second;
}

const StepCode* Descent::best(std::span<const Pilot> pilots, bool on_main_route) const {
  std::vector<std::pair<const Pilot*, const StepCode*>> known;
  for (const Pilot& pilot : pilots) {
    const StepCode* const code = code_of(pilot.key);
    if (code != nullptr && (!on_main_route || code->route == std::string_view(main_route))) {
      known.emplace_back(&pilot, code);
    }
  }
  if (known.empty()) {
    return nullptr;
  }
  const Pilot& fastest =
      *std::ranges::min(known, {}, [](const auto& each) { return each.first->seconds; }).first;
  return std::ranges::min(known, {},
                          [&](const auto& each) {
                            return std::tuple{leads(fastest, each.first->seconds),
                                              differences(*each.second, {}, main_route),
                                              each.first->seconds};
                          })
      .second;
}

bool Descent::is_next(const Key& cell, std::span<const Pilot> pilots) const {
  // Not every layout is compiled for the other routes, so the main route has a descent of its own.
  return std::ranges::any_of(std::array{false, true}, [&](bool on_main_route) {
    const StepCode* const from = best(pilots, on_main_route);
    return from != nullptr && differences(*code_of(cell), from->layouts, from->route) == 1;
  });
}

}  // namespace layoutbench::detail
