cmake_minimum_required(VERSION 3.25)
project(layoutbench VERSION 0.3.0 LANGUAGES CXX
  DESCRIPTION "Which memory layout and parameter route is fastest for your CUDA kernel")

option(LAYOUTBENCH_BENCHMARKS "Build the benchmark library, and download what it lacks"
  ${PROJECT_IS_TOP_LEVEL})
option(LAYOUTBENCH_TESTS "Build the tests and the examples" ON)
option(LAYOUTBENCH_WERROR "Treat warnings in this project's own files as errors" OFF)
option(LAYOUTBENCH_JOIN "Compile several .cu files as one, which takes less time on few cores" OFF)
mark_as_advanced(LAYOUTBENCH_JOIN)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Cuda.cmake)
include(cmake/Headers.cmake)
include(cmake/AddBenchmark.cmake)

add_subdirectory(layouts)
add_subdirectory(kernels)

if(NOT PROJECT_IS_TOP_LEVEL)
  set_property(GLOBAL PROPERTY _LAYOUTBENCH_VERSION ${PROJECT_VERSION})
  macro(_layoutbench_find_library)
    add_subdirectory("${layoutbench_SOURCE_DIR}/cmake/subproject"
      "${layoutbench_BINARY_DIR}/subproject" EXCLUDE_FROM_ALL)
  endmacro()
  return()
endif()

if(LAYOUTBENCH_BENCHMARKS)
  include(cmake/Dependencies.cmake)
  add_subdirectory(bench)
endif()
include(cmake/Package.cmake)
if(LAYOUTBENCH_TESTS AND LAYOUTBENCH_BENCHMARKS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
