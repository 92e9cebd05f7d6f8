#include <fmt/format.h>

#include <layoutbench/bench/model/record_function.hpp>

namespace layoutbench::detail {

std::string BadIndex::message() const {
  constexpr const char* words[] = {"record", "column", "array element"};
  return fmt::format("at index {} the body reads {} {} of {}; keep its indices in range", at_index,
                     words[static_cast<int>(what)], static_cast<std::int64_t>(value), bound);
}

}  // namespace layoutbench::detail
