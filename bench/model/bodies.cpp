#include "bench/model/bodies.hpp"

#include <layoutbench/bench/model/record_type.hpp>
#include <map>

namespace layoutbench::detail {
namespace {

/// Without its scopes and template arguments.
std::string bare_name(const std::type_info& type) {
  std::string name;
  int depth = 0;
  for (const char c : type_spelling(type)) {
    depth += c == '<' || c == '(' ? 1 : 0;
    if (depth == 0 && c == ':') {
      name.clear();
    } else if (depth == 0) {
      name.push_back(c);
    }
    depth -= c == '>' || c == ')' ? 1 : 0;
  }
  // nvcc wraps a lambda in a type of its own.
  return name.starts_with('{') || name.starts_with("__nv_") ? "lambda" : name;
}

}  // namespace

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
    const std::string name = bare_name(*body);
    names.push_back(++uses[name] == 1 ? name : name + "-" + std::to_string(uses[name]));
  }
  return names;
}

}  // namespace layoutbench::detail
