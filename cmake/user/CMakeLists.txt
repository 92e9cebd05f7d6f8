# Builds one user's file against the package. build/user_file.py configures this, with the file, more
# sources and the flags in the environment. The flags are quoted as for a shell.

cmake_minimum_required(VERSION 3.25)
project(workload LANGUAGES CXX)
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
set(compiled ${programs})
# By default nvcc leaves out the middle of a long list of templates, where the user's line may be.
target_compile_options(workload PRIVATE
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--ftemplate-backtrace-limit=24>")

get_target_property(cuda layoutbench::bench LAYOUTBENCH_CUDA)

# The other sources of the code. One of them may hold its main, which gets another name.
string(REGEX MATCHALL "[^\n]+" others "$ENV{LAYOUTBENCH_SOURCES}")
if(others)
  add_library(others OBJECT)
  target_link_libraries(others PRIVATE layoutbench::bench)
  target_compile_definitions(others PRIVATE main=layoutbench_unused_main)
  list(APPEND compiled others)
endif()
foreach(file IN LISTS others)
  list(FIND others "${file}" number)
  cmake_path(GET file EXTENSION LAST_ONLY ending)
  set(source "${CMAKE_BINARY_DIR}/source_${number}${ending}")
  file(CONFIGURE OUTPUT "${source}" CONTENT "#include \"@file@\"\n" @ONLY)
  target_sources(others PRIVATE "${source}")
  if(ending STREQUAL .cu)
    set_source_files_properties("${source}" PROPERTIES COMPILE_FLAGS "${compile_flags}")
  else()
    set_source_files_properties("${source}" PROPERTIES COMPILE_FLAGS "$ENV{LAYOUTBENCH_HOST_FLAGS}")
  endif()
  if(ending STREQUAL .c)
    enable_language(C)
    # If CXX names another compiler than cc, these would hide its standard library.
    set(CMAKE_C_IMPLICIT_LINK_DIRECTORIES "")
  endif()
endforeach()
if(others)
  _layoutbench_compile_cu(others ${cuda})
  target_include_directories(others SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  foreach(program IN LISTS programs)
    target_link_libraries(${program} PRIVATE others)
  endforeach()
endif()

if(" ${compile_flags}" MATCHES " (-arch|-gencode|--gpu-architecture|--generate-code)")
  set_target_properties(${compiled} PROPERTIES CUDA_ARCHITECTURES OFF)
  set(CMAKE_CUDA_ARCHITECTURES "")
endif()
if(" ${compile_flags}" MATCHES " (-rdc|--relocatable-device-code)[= ]true")
  set_target_properties(${compiled} PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
endif()
foreach(language C CXX CUDA)
  set_property(TARGET ${compiled} PROPERTY ${language}_COMPILER_LAUNCHER
    ${launcher} ${CMAKE_${language}_COMPILER_LAUNCHER})
endforeach()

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
