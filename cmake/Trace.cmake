# Gives the benchmark library its recorder of accesses. NVIDIA's Sanitizer API is loaded at run time,
# so the build does not need it.

option(LAYOUTBENCH_TRACE "Build the recorder behind --trace" ON)
if(NOT LAYOUTBENCH_TRACE OR NOT LAYOUTBENCH_CUDA OR NOT CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
  target_sources(layoutbench_bench PRIVATE backend/cuda/patch/no_cuda.cpp)
  return()
endif()

find_library(LAYOUTBENCH_SANITIZER_LIBRARY sanitizer-public
  HINTS "${CUDAToolkit_BIN_DIR}/../compute-sanitizer" "${CUDAToolkit_LIBRARY_DIR}")

# A patch is no ordinary object, so CMake's own rules cannot compile it.
set(patch_flags "")
foreach(architecture IN LISTS CMAKE_CUDA_ARCHITECTURES)
  if(architecture MATCHES "^([0-9]+[a-z]?)(-real|-virtual)?$")
    set(n ${CMAKE_MATCH_1})
    list(APPEND patch_flags "-gencode=arch=compute_${n},code=[sm_${n},compute_${n}]")
  elseif(architecture)
    list(APPEND patch_flags "-arch=${architecture}")
  endif()
endforeach()
if(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND patch_flags "-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
endif()
separate_arguments(user_flags UNIX_COMMAND "${CMAKE_CUDA_FLAGS}")
list(FILTER user_flags INCLUDE REGEX "allow-unsupported-compiler|ccbin=")
set(patch_source "${CMAKE_CURRENT_SOURCE_DIR}/backend/cuda/patch/on_access.cu")
set(patch "${CMAKE_CURRENT_BINARY_DIR}/on_access.fatbin")
add_custom_command(OUTPUT "${patch}"
  COMMAND "${CMAKE_CUDA_COMPILER}" -std=c++20 --fatbin --compile-as-tools-patch ${patch_flags}
    ${user_flags} "-I${PROJECT_SOURCE_DIR}" "${patch_source}" -o "${patch}"
  DEPENDS "${patch_source}" backend/cuda/patch_data.hpp
  VERBATIM)

set(embedded "${CMAKE_CURRENT_BINARY_DIR}/embedded_patch.cpp")
configure_file(backend/cuda/patch/embedded.cpp.in "${embedded}" @ONLY)
set_source_files_properties("${embedded}" PROPERTIES
  OBJECT_DEPENDS "${patch}" SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(layoutbench_bench PRIVATE
  backend/cuda/recorder.cpp backend/cuda/sanitizer.cpp "${embedded}" "${patch}")
