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
# A benchmark program, with the flags of `layoutbench`, for the workloads in these files.
function(layoutbench_add_benchmark name)
  if(NOT TARGET layoutbench::bench)
    message(FATAL_ERROR "layoutbench_add_benchmark needs the benchmark library: set "
      "LAYOUTBENCH_BENCHMARKS=ON before adding layoutbench, and install Google Benchmark and fmt")
  endif()
  get_target_property(cuda layoutbench::bench LAYOUTBENCH_CUDA)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE layoutbench::bench)
  _layoutbench_compile_cu(${name} ${cuda})
endfunction()
