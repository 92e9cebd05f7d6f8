# Builds one user's file against the package. scripts/program.sh configures this, with the file and
# its flags in the environment. The flags are quoted as for a shell.

cmake_minimum_required(VERSION 3.25)
project(workload LANGUAGES CXX)
set(_layoutbench_exact EXACT)
find_package(layoutbench REQUIRED)

# Including the file frees its name, ending and folder from what nvcc's command line can carry.
set(file "$ENV{LAYOUTBENCH_FILE}")
file(CONFIGURE OUTPUT workload.cu CONTENT "#include \"@file@\"\n" @ONLY)
layoutbench_add_benchmark(workload "${CMAKE_BINARY_DIR}/workload.cu")
set(programs workload)

# A search writes files that include that one. Each is a program, built with the same flags.
file(GLOB generated RELATIVE "${CMAKE_BINARY_DIR}" "${CMAKE_BINARY_DIR}/batch_*.cu")
add_custom_target(search)
foreach(source IN LISTS generated)
  cmake_path(GET source STEM program)
  layoutbench_add_benchmark(${program} "${CMAKE_BINARY_DIR}/${source}")
  add_dependencies(search ${program})
  list(APPEND programs ${program})
endforeach()

set(compile_flags "$ENV{LAYOUTBENCH_COMPILE_FLAGS}")
set(link_flags "$ENV{LAYOUTBENCH_LINK_FLAGS}")
string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " ${link_flags}")
string(APPEND CMAKE_CUDA_STANDARD_LIBRARIES " ${link_flags}")
if(" ${compile_flags}" MATCHES " (-arch|-gencode|--gpu-architecture|--generate-code)")
  set_target_properties(${programs} PROPERTIES CUDA_ARCHITECTURES OFF)
  set(CMAKE_CUDA_ARCHITECTURES "")
endif()

get_target_property(cuda layoutbench::bench LAYOUTBENCH_CUDA)
_layoutbench_describe_compiler(${cuda} "${compile_flags}${link_flags}")
file(CONFIGURE OUTPUT flags.cpp @ONLY CONTENT [[
namespace layoutbench::detail {
const char* workload_compiler() { return "@compiler@"; }
const char* workload_flags() { return "@compiler_flags@"; }
}
]])
foreach(program IN LISTS programs)
  set_source_files_properties("${CMAKE_BINARY_DIR}/${program}.cu" PROPERTIES
    COMPILE_FLAGS "${compile_flags}")
  target_sources(${program} PRIVATE "${CMAKE_BINARY_DIR}/flags.cpp")
endforeach()
