#include <cxxabi.h>

#include <cstdlib>
#include <layoutbench/bench/model/type_spelling.hpp>
#include <memory>

namespace layoutbench::detail {

std::string demangled(const char* symbol) {
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : symbol;
}

std::string bare_name(std::string_view spelling) {
  std::string name;
  int depth = 0;
  for (const char c : spelling) {
    depth += c == '<' || c == '(' || c == '{' ? 1 : 0;
    if (depth == 0 && (c == ':' || c == ' ')) {
      name.clear();
    } else if (depth == 0) {
      name += c;
    }
    depth -= c == '>' || c == ')' || c == '}' ? 1 : 0;
  }
  return name;
}

std::string type_spelling(const std::type_info& type) {
  std::string text = demangled(type.name());
  // Source code leaves these out: unnamed and inline namespaces, and tags of the ABI.
  constexpr std::pair<std::string_view, std::string_view> unwritten[] = {
      {"(anonymous namespace)", "::"}, {"__cxx11", "::"}, {"THRUST_", "_NS::"}, {"[abi:", "]"}};
  for (const auto& [first, last] : unwritten) {
    for (std::size_t start = text.find(first); start != std::string::npos;) {
      const std::size_t end = text.find(last, start);
      if (end == std::string::npos) {
        break;
      }
      start = text.erase(start, end + last.size() - start).find(first, start);
    }
  }
  return text;
}

}  // namespace layoutbench::detail
