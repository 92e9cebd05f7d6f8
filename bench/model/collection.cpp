#include <layoutbench/bench/model/collection.hpp>

namespace layoutbench::detail {

Selection merged(const Selection& a, const Selection& b) {
  Selection both;
  std::ranges::merge(a, b, std::back_inserter(both));
  return both;
}

Selection DeclaredFields::loaded() const { return merged(reads, updates); }

Selection DeclaredFields::stored() const { return merged(updates, writes); }

}  // namespace layoutbench::detail
