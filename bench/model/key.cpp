#include "bench/model/key.hpp"

namespace layoutbench::detail {

Key Key::with(const Parts& more) const {
  Key longer = *this;
  longer.parts.insert(longer.parts.end(), more.begin(), more.end());
  return longer;
}

std::string_view Key::value(std::string_view part) const {
  for (const auto& [each, value] : parts) {
    if (each == part) {
      return value;
    }
  }
  return {};
}

std::string Key::name() const {
  std::string text = workload.empty() ? family : family + "/" + workload;
  for (const auto& [part, value] : parts) {
    text.append("/").append(part).append(value.empty() ? "" : ":").append(value);
  }
  return text;
}

}  // namespace layoutbench::detail
