# Shared by the source tree and the installed package.

include("${CMAKE_CURRENT_LIST_DIR}/CheckViews.cmake")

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

# Enables CUDA. nvcc would take the gcc on the PATH even where another C++ compiler was chosen.
macro(_layoutbench_enable_cuda)
  if(NOT CMAKE_CUDA_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX}
      AND NOT "$ENV{NVCC_PREPEND_FLAGS}" MATCHES "-ccbin"
      AND (DEFINED ENV{CXX} OR NOT CMAKE_CXX_COMPILER MATCHES "/c[+][+]$"))
    set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}")
  endif()
  enable_language(CUDA)
endmacro()

# Sets `compiler` and `compiler_flags` to what a result says of them, escaped for a C++ string.
function(_layoutbench_describe_compiler cuda more_flags)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
  set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  set(flags "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${config}}")
  if(cuda)
    string(PREPEND compiler "nvcc ${CMAKE_CUDA_COMPILER_VERSION}, ")
    set(flags "${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${config}}")
    if(CMAKE_CUDA_ARCHITECTURES)
      string(APPEND flags " -arch=${CMAKE_CUDA_ARCHITECTURES}")
    endif()
  endif()
  string(STRIP "${flags} ${more_flags}" flags)
  string(REGEX REPLACE "[\\\"]" "\\\\\\0" flags "${flags}")
  set(compiler "${compiler}" PARENT_SCOPE)
  set(compiler_flags "${flags}" PARENT_SCOPE)
endfunction()

# Another major release of the CUDA runtime links with the library, and then fills its structs wrongly.
function(_layoutbench_require_toolkit)
  get_target_property(built layoutbench::bench LAYOUTBENCH_TOOLKIT)
  string(REGEX MATCH "^[0-9]+" major "${built}")
  foreach(found IN ITEMS ${CMAKE_CUDA_COMPILER_VERSION} ${CUDAToolkit_VERSION})
    if(built AND (found VERSION_LESS built OR NOT found MATCHES "^${major}[.]"))
      message(FATAL_ERROR "layoutbench was built with CUDA ${built}, and this build has CUDA "
        "${found}. Put that release's nvcc first on the PATH, or build layoutbench again.")
    endif()
  endforeach()
endfunction()

# layoutbench_add_benchmark(NAME FILE.cu...)
# A benchmark program, with the flags of `layoutbench`, for the workloads in these files. It is a
# macro because a function cannot enable a language.
macro(layoutbench_add_benchmark name)
  # Only here, since a project that uses just the layouts may add another fmt of its own.
  if(NOT TARGET layoutbench::bench)
    _layoutbench_find_library()
  endif()
  get_target_property(_layoutbench_cuda layoutbench::bench LAYOUTBENCH_CUDA)
  if(_layoutbench_cuda AND NOT CMAKE_CUDA_COMPILER_LOADED)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
      get_target_property(CMAKE_CUDA_ARCHITECTURES layoutbench::bench
        LAYOUTBENCH_CUDA_ARCHITECTURES)
    endif()
    _layoutbench_enable_cuda()
  endif()
  _layoutbench_require_toolkit()
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE layoutbench::bench)
  # A project with no build type would time unoptimised host code.
  target_compile_options(${name} PRIVATE "$<$<CONFIG:>:-O2>")
  # GCC would list each step of LAYOUTBENCH_RECORD under an error in the user's record.
  target_compile_options(${name} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-ftrack-macro-expansion=0>")
  # A file has over a hundred kernels to optimise. The number is not this machine's count of cores,
  # so that the nodes of a cluster can share a build.
  target_compile_options(${name} PRIVATE "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--split-compile=8>")
  _layoutbench_refuse_dangling(${name})
  _layoutbench_compile_cu(${name} ${_layoutbench_cuda})
endmacro()
