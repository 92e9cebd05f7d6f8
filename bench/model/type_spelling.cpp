#include <cxxabi.h>

#include <cstdlib>
#include <layoutbench/bench/model/record_type.hpp>

namespace layoutbench::detail {

std::string type_spelling(const std::type_info& type) {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
  std::string text = demangled ? demangled.get() : type.name();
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
