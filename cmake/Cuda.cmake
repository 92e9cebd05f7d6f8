# Finds nvcc if there is one. Without it the project has only the host backend.
# Inside another project, that one decides by enabling CUDA or not.

include(CheckLanguage)
if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED LAYOUTBENCH_CUDA)
  check_language(CUDA)
endif()
if(CMAKE_CUDA_COMPILER_LOADED OR (PROJECT_IS_TOP_LEVEL AND CMAKE_CUDA_COMPILER))
  set(has_nvcc ON)
else()
  set(has_nvcc OFF)
endif()
option(LAYOUTBENCH_CUDA "Build the CUDA backend" ${has_nvcc})

if(LAYOUTBENCH_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # "native" needs a GPU. Without one, sm_80 code and its PTX run on that and all later ones.
    file(GLOB gpus /dev/nvidia[0-9]* /dev/dxg)
    if(gpus)
      set(CMAKE_CUDA_ARCHITECTURES native)
    else()
      set(CMAKE_CUDA_ARCHITECTURES 80)
    endif()
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12.1 REQUIRED)
endif()
