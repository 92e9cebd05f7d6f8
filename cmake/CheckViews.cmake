# Shared by the source tree and the installed package.

# Outside Aos, `v[i]` is a temporary, so a function that returns it by reference is wrong.
function(_layoutbench_refuse_dangling target)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--diag-error=1056>"
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Werror=return-local-addr>"
    "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Werror=return-stack-address>")
endfunction()

function(_layoutbench_compile_like target check)
  foreach(property CXX_STANDARD CXX_EXTENSIONS CUDA_STANDARD CUDA_ARCHITECTURES
      CUDA_SEPARABLE_COMPILATION LINK_LIBRARIES)
    get_property(value TARGET ${target} PROPERTY ${property})
    if(NOT "${value}" STREQUAL "")
      set_property(TARGET ${check} PROPERTY ${property} "${value}")
    endif()
  endforeach()
endfunction()

# layoutbench_check_views(TARGET)
# Compiles the target's sources once more, in a way that refuses `auto b = v[i];` on a view. That
# line copies on a pointer and would refer to the record on a view. The objects are never linked.
function(layoutbench_check_views target)
  set(check ${target}_check_views)
  add_library(${check} OBJECT "$<TARGET_PROPERTY:${target},SOURCES>")
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES)
    set_property(TARGET ${check} PROPERTY ${property} "$<TARGET_PROPERTY:${target},${property}>")
  endforeach()
  target_compile_definitions(${check} PRIVATE LAYOUTBENCH_CHECK_VIEWS)
  # With the optimiser's time saved, and the properties that the target gets after this call.
  target_compile_options(${check} PRIVATE -O0)
  cmake_language(EVAL CODE
    "cmake_language(DEFER CALL _layoutbench_compile_like [[${target}]] [[${check}]])")
  add_dependencies(${target} ${check})
  _layoutbench_refuse_dangling(${target})
endfunction()
