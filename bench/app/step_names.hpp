#pragma once

// What a program calls its collections. C++ cannot tell the names of a function's parameters, so
// they are read from the text of the file.

#include <string>
#include <string_view>
#include <vector>

namespace layoutbench::detail {

/// The first `count` parameters of the `step` of the struct `type`. A name that the source does not
/// show beyond doubt is empty.
std::vector<std::string> step_names(std::string_view source, std::string_view type,
                                    std::size_t count);

}  // namespace layoutbench::detail
