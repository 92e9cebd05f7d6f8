# Users include <layoutbench/...>. In the build tree that folder holds links to the sources and the
# generated lists of layouts and routes; an install copies it.

# Making a link again would remove it for a moment, under the feet of a compiler that is running.
function(_layoutbench_link target link)
  if(IS_SYMLINK "${link}")
    file(READ_SYMLINK "${link}" current)
  endif()
  if(NOT current STREQUAL target)
    file(CREATE_LINK "${target}" "${link}" SYMBOLIC)
  endif()
endfunction()

set(LAYOUTBENCH_INCLUDE_DIR "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${LAYOUTBENCH_INCLUDE_DIR}/layoutbench")
foreach(path layouts kernels bench layouts/layouts.hpp kernels/for_each.hpp bench/benchmark.hpp)
  cmake_path(GET path FILENAME name)
  _layoutbench_link("${PROJECT_SOURCE_DIR}/${path}" "${LAYOUTBENCH_INCLUDE_DIR}/layoutbench/${name}")
endforeach()

# Each public header starts with <layoutbench/enter.hpp> and ends with <layoutbench/leave.hpp>. In
# between, the macros that programs and X11 give short names, such as -DN=1024, are set aside.
function(_layoutbench_write_macro_guards)
  string(REGEX MATCHALL "." letters ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz)
  # Unlike #error, a missing file stops every compiler at once.
  set(enter [[
#if __cplusplus < 202002L
#include "layoutbench needs C++20: compile with -std=c++20"
#endif
]])
  set(leave "")
  foreach(name IN LISTS letters ITEMS min max real Always)
    string(APPEND enter "#pragma push_macro(\"${name}\")\n#undef ${name}\n")
    string(APPEND leave "#pragma pop_macro(\"${name}\")\n")
  endforeach()
  foreach(header enter leave)
    file(CONFIGURE OUTPUT "${LAYOUTBENCH_INCLUDE_DIR}/layoutbench/${header}.hpp"
      CONTENT "${${header}}" @ONLY)
  endforeach()
endfunction()
_layoutbench_write_macro_guards()

# aos_aligned has the type AosAligned.
function(_layoutbench_type_of name result)
  string(REPLACE "_" ";" words "${name}")
  set(type "")
  foreach(word IN LISTS words)
    string(SUBSTRING "${word}" 0 1 initial)
    string(SUBSTRING "${word}" 1 -1 rest)
    string(TOUPPER "${initial}" initial)
    string(APPEND type "${initial}${rest}")
  endforeach()
  set(${result} "${type}" PARENT_SCOPE)
endfunction()

# Writes <layoutbench/HEADER>, which includes FOLDER/NAME.hpp for each name and lists their types as
# ALIAS.
function(layoutbench_list_axis header alias folder)
  set(includes "")
  set(types "")
  foreach(name IN LISTS ARGN)
    string(APPEND includes "#include <layoutbench/${folder}/${name}.hpp>\n")
    _layoutbench_type_of(${name} type)
    list(APPEND types "${type}")
  endforeach()
  list(JOIN types ", " types)
  file(CONFIGURE OUTPUT "${LAYOUTBENCH_INCLUDE_DIR}/layoutbench/${header}" @ONLY CONTENT
"#pragma once

${includes}
namespace layoutbench::detail {
using ${alias} = TypeList<${types}>;
}
")
endfunction()

# Writes <layoutbench/route_names.hpp>: the options of for_each, which compile without CUDA too.
function(layoutbench_name_routes)
  set(lines "")
  foreach(name IN LISTS ARGN)
    _layoutbench_type_of(${name} type)
    string(APPEND lines "namespace detail { struct ${type}; }
namespace routes { using detail::${type}; }
template <> inline constexpr bool detail::is_route<routes::${type}> = true;\n")
  endforeach()
  file(CONFIGURE OUTPUT "${LAYOUTBENCH_INCLUDE_DIR}/layoutbench/route_names.hpp" @ONLY CONTENT
"#pragma once

namespace layoutbench {
namespace detail { template <class> inline constexpr bool is_route = false; }
${lines}}
")
endfunction()
