#include "bench/model/bodies.hpp"

#include <layoutbench/bench/model/type_spelling.hpp>
#include <map>

namespace layoutbench::detail {

void BodyList::before(const std::type_info& body) {
  const auto found = std::ranges::find_if(bodies, [&](const auto* each) { return *each == body; });
  current = static_cast<Index>(found - bodies.begin());
  if (found == bodies.end()) {
    bodies.push_back(&body);
  }
}

std::vector<std::string> body_names(const std::vector<const std::type_info*>& bodies) {
  std::vector<std::string> names;
  std::map<std::string, int> uses;
  for (const std::type_info* body : bodies) {
    const std::string bare = bare_name(type_spelling(*body));
    // nvcc wraps a lambda in a type of its own.
    const std::string name = bare.empty() || bare.starts_with("__nv_") ? "lambda" : bare;
    names.push_back(++uses[name] == 1 ? name : name + "-" + std::to_string(uses[name]));
  }
  return names;
}

}  // namespace layoutbench::detail
