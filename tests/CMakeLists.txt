# Unit tests run under CTest. The tests in Python drive the programs that are built here.

include(FetchContent)
set(INSTALL_GTEST OFF)
FetchContent_Declare(googletest SYSTEM
  URL https://github.com/google/googletest/archive/refs/tags/v1.14.0.tar.gz
  URL_HASH SHA256=8ad598c73ad796e0d8280b082cebd82a630d73e73cd3c70057938a6501bba5d7
  FIND_PACKAGE_ARGS NAMES GTest)
FetchContent_MakeAvailable(googletest)
include(GoogleTest)

file(GLOB unit_sources CONFIGURE_DEPENDS */*_test.cpp */*_test.cu)
file(GLOB bench_sources CONFIGURE_DEPENDS bench/*/*_test.cpp)
list(FILTER bench_sources EXCLUDE REGEX "/bench/(ptx|replay)/[a-z_]+\\.cpp$")
if(NOT LAYOUTBENCH_CUDA)
  list(FILTER unit_sources EXCLUDE REGEX "/routes_test\\.cu$")
endif()
layoutbench_join(unit_sources kernels "/kernels/[a-z_]+\\.cu$")
layoutbench_join(unit_sources layouts "/(buffer|copy|habits|record|view)_test\\.cu$")
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE layoutbench::layouts GTest::gtest_main)
layoutbench_own_target(unit_tests)
target_compile_options(unit_tests PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>")
# Twenty algorithms in ten layouts, which take a minute to optimise.
set_source_files_properties(layouts/drawn_operations_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST TEST_FILTER "-DeviceBuffer.*"
  PROPERTIES LABELS gpu)
# These look at how much of the GPU's memory is free.
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST TEST_FILTER "DeviceBuffer.*"
  PROPERTIES LABELS gpu RUN_SERIAL ON)

# The arithmetic of the benchmark library, on the host. GoogleTest's main must be found first.
add_executable(bench_tests ${bench_sources})
target_link_libraries(bench_tests PRIVATE GTest::gtest_main layoutbench::bench)
target_include_directories(bench_tests SYSTEM PRIVATE
  "$<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>")
# It exports the functions of its stand-in for NVML.
set_target_properties(bench_tests PROPERTIES UNITY_BUILD ON ENABLE_EXPORTS ON)
target_compile_options(bench_tests PRIVATE -O0)
layoutbench_own_target(bench_tests)
gtest_discover_tests(bench_tests DISCOVERY_MODE PRE_TEST)
add_subdirectory(bench/ptx)
if(TARGET layoutbench_replaying)
  add_subdirectory(bench/capture)
  add_subdirectory(bench/replay)
endif()

set(sources class_members.cu habits.cu names.cu rounding.cu)
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/programs/")
layoutbench_join(sources bodies "/(class_members|habits|rounding)\\.cu$")
add_executable(bodies ${sources})
target_link_libraries(bodies PRIVATE layoutbench::bench)
layoutbench_own_target(bodies)

set(sources steps.cu faulty_steps.cu varying_steps.cu many_types.cu)
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/programs/")
layoutbench_join(sources unsteady_steps "/(faulty|varying)_steps\\.cu$")
add_executable(steps ${sources})
target_link_libraries(steps PRIVATE layoutbench::bench)
layoutbench_own_target(steps)

foreach(program faults records)
  add_library(${program}_code OBJECT programs/${program}.cu)
  target_link_libraries(${program}_code PUBLIC layoutbench::bench)
  layoutbench_own_target(${program}_code)
  add_executable(${program})
  target_link_libraries(${program} PRIVATE ${program}_code)
endforeach()

# Programs of the last release. As plain C++ they compile in a fraction of the time, and run anywhere.
add_executable(released compat/released.cu)
add_executable(released_ship_it compat/frozen/ship_it.cu)
target_link_libraries(released PRIVATE layoutbench::bench)
target_link_libraries(released_ship_it PRIVATE layoutbench::layouts)
foreach(program released released_ship_it)
  _layoutbench_compile_cu(${program} OFF)
  target_compile_options(${program} PRIVATE -O0)
endforeach()

# A file as a search generates it, likewise.
add_executable(searched search/batch.cu)
target_link_libraries(searched PRIVATE layoutbench::bench)
_layoutbench_compile_cu(searched OFF)
target_compile_options(searched PRIVATE -O0)
add_executable(write_trace search/write_trace.cpp)
target_link_libraries(write_trace PRIVATE layoutbench::bench)
layoutbench_own_target(write_trace)

if(LAYOUTBENCH_CUDA)
  add_library(old_driver MODULE programs/old_driver.cpp)
  set_target_properties(old_driver PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY old_driver OUTPUT_NAME cuda SUFFIX .so.1)

  # Takes the place of the library's own copy of that file, with code for sm_75 alone.
  add_executable(built_for_sm75 ../bench/backend/cuda/inspect.cu)
  target_link_libraries(built_for_sm75 PRIVATE faults_code)
  set_target_properties(built_for_sm75 PROPERTIES CUDA_ARCHITECTURES 75-real)
  layoutbench_own_target(built_for_sm75)

  add_executable(neighbour programs/neighbour.cu)
  target_link_libraries(neighbour PRIVATE layoutbench::layouts)
  layoutbench_own_target(neighbour)

  # What scripts/test.sh --gpu needs.
  add_custom_target(gpu_tests)
  add_dependencies(gpu_tests layoutbench unit_tests bodies steps faults records built_for_sm75
    neighbour splat cross_section particles own_kernel)
  add_subdirectory(apps)

  # Benchmarks of the library beside plain CUDA, which are built on request.
  foreach(check views copies plain_programs)
    add_executable(check_${check} EXCLUDE_FROM_ALL ../tools/benchmarks/${check}.cu)
    target_link_libraries(check_${check} PRIVATE layoutbench::layouts)
    layoutbench_own_target(check_${check})
  endforeach()
  layoutbench_plain_cuda(check_plain_programs)
  target_compile_options(check_plain_programs PRIVATE --extended-lambda)

  # Keeps the PTX of the real kernels, for the tests that read it.
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/ptx")
  set_source_files_properties(../kernels/workloads/drift.cu ../kernels/workloads/lookup.cu
    ../kernels/workloads/population.cu
    TARGET_DIRECTORY layoutbench
    PROPERTIES COMPILE_OPTIONS "--keep;--keep-dir=${CMAKE_CURRENT_BINARY_DIR}/ptx")
endif()
