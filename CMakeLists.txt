cmake_minimum_required(VERSION 3.25)
project(layoutbench VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Which memory layout and parameter route is fastest for your CUDA kernel")

option(LAYOUTBENCH_BENCHMARKS "Build the benchmark library, which needs Google Benchmark"
  ${PROJECT_IS_TOP_LEVEL})
option(LAYOUTBENCH_TESTS "Build the tests and the examples" ${PROJECT_IS_TOP_LEVEL})
option(LAYOUTBENCH_WERROR "Treat warnings in this project's own files as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Cuda.cmake)
include(cmake/Headers.cmake)
include(cmake/AddBenchmark.cmake)

add_subdirectory(layouts)
add_subdirectory(kernels)
if(LAYOUTBENCH_BENCHMARKS OR LAYOUTBENCH_TESTS)
  include(cmake/Dependencies.cmake)
  add_subdirectory(bench)
endif()
