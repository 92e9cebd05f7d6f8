# Shared by the source tree and the installed package.

# Makes the users of an interface target compile CUDA as C++20. It depends on the version of the
# CMake that builds them, so it is not exported: `scope` is a generator expression that says so.
function(_layoutbench_require_cuda_20 target scope)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    # These releases do not know that nvcc has C++20.
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
      "$<${scope}:$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>>")
  else()
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_COMPILE_FEATURES
      "$<${scope}:cuda_std_20>")
  endif()
endfunction()

# Compiles a target's .cu files with nvcc, or as plain C++ where layoutbench was built without CUDA.
function(_layoutbench_compile_cu target cuda)
  if(cuda)
    # Each file has constant memory of its own, which relocatable device code would pool.
    set_target_properties(${target} PROPERTIES CUDA_SEPARABLE_COMPILATION OFF)
    # nvcc would only warn of a host call in a kernel, and drop the code around it.
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=cross-execution-space-call>")
  else()
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cu$")
    set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CXX)
  endif()
endfunction()

# layoutbench_add_benchmark(NAME FILE.cu...)
# A benchmark program, with the flags of `layoutbench`, for the workloads in these files. It is a
# macro because a function cannot enable a language.
macro(layoutbench_add_benchmark name)
  if(NOT TARGET layoutbench::bench)
    message(FATAL_ERROR "layoutbench_add_benchmark needs the benchmark library. For an installed "
      "layoutbench, install Google Benchmark, fmt and the CUDA toolkit that it was built with; for "
      "a subproject, set LAYOUTBENCH_BENCHMARKS=ON before adding it.")
  endif()
  get_target_property(_layoutbench_cuda layoutbench::bench LAYOUTBENCH_CUDA)
  if(_layoutbench_cuda AND NOT CMAKE_CUDA_COMPILER_LOADED)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
      get_target_property(CMAKE_CUDA_ARCHITECTURES layoutbench::bench
        LAYOUTBENCH_CUDA_ARCHITECTURES)
    endif()
    enable_language(CUDA)
  endif()
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE layoutbench::bench)
  # A project with no build type would time unoptimised host code.
  target_compile_options(${name} PRIVATE "$<$<CONFIG:>:-O2>")
  # GCC would list each step of LAYOUTBENCH_RECORD under an error in the user's record.
  target_compile_options(${name} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-ftrack-macro-expansion=0>")
  _layoutbench_compile_cu(${name} ${_layoutbench_cuda})
endmacro()
