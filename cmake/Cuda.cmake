# Finds nvcc if there is one. Without it the project has only the host backend; one that does not
# work is an error, with its own message. Inside another project, that one decides by enabling CUDA
# or not.

include("${CMAKE_CURRENT_LIST_DIR}/AddBenchmark.cmake")

if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED LAYOUTBENCH_CUDA AND NOT DEFINED ENV{CUDACXX})
  find_program(CMAKE_CUDA_COMPILER nvcc PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda
    PATH_SUFFIXES bin NO_CMAKE_ENVIRONMENT_PATH)
endif()
if(CMAKE_CUDA_COMPILER_LOADED
    OR (PROJECT_IS_TOP_LEVEL AND (CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})))
  set(has_nvcc ON)
else()
  set(has_nvcc OFF)
endif()
option(LAYOUTBENCH_CUDA "Build the CUDA backend" ${has_nvcc})

# The architectures of this machine's GPUs. A build folder may be shared by machines with different
# GPUs or none, and CMake looks up "native" only once, so the driver is asked each time.
function(_layoutbench_find_architectures result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE answer RESULT_VARIABLE status ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" found "${answer}")
  # A card that is too old for the kernels may be there for the display.
  list(FILTER found EXCLUDE REGEX "^[1-6]\\.")
  list(TRANSFORM found REPLACE "\\.(.)" "\\1-real")
  list(REMOVE_DUPLICATES found)
  file(GLOB devices /dev/nvidia[0-9]* /dev/dxg)
  if(status EQUAL 0 AND found)
    set(_LAYOUTBENCH_ARCHITECTURES "${found}" CACHE INTERNAL "")
  elseif(NOT DEFINED CACHE{_LAYOUTBENCH_ARCHITECTURES})
    # sm_80 code and its PTX run on that and all later GPUs.
    set(fallback 80)
    if(devices)
      set(fallback native)
    endif()
    set(_LAYOUTBENCH_ARCHITECTURES ${fallback} CACHE INTERNAL "")
  endif()
  set(${result} "${_LAYOUTBENCH_ARCHITECTURES}" PARENT_SCOPE)
endfunction()

if(LAYOUTBENCH_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    _layoutbench_find_architectures(CMAKE_CUDA_ARCHITECTURES)
  endif()
  _layoutbench_enable_cuda()
  find_package(CUDAToolkit 12.1 REQUIRED)
endif()
