# The benchmark library inside another project. The first layoutbench_add_benchmark adds this folder,
# whose scope keeps the libraries that it finds from clashing with that project's own.

set(PROJECT_SOURCE_DIR "${layoutbench_SOURCE_DIR}")
set(PROJECT_IS_TOP_LEVEL OFF)
get_property(PROJECT_VERSION GLOBAL PROPERTY _LAYOUTBENCH_VERSION)
if(LAYOUTBENCH_CUDA)
  find_package(CUDAToolkit 12.1 REQUIRED)
endif()
include(../Dependencies.cmake)
add_subdirectory(../../bench bench)
