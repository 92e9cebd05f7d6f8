# Writes what a result file says about the build.

# A copy of the sources without .git can be told its commit.
set(commit "$ENV{LAYOUTBENCH_COMMIT}")
if(NOT commit AND EXISTS "${PROJECT_SOURCE_DIR}/.git")
  execute_process(COMMAND git describe --always --dirty --exclude=*
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()

string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
string(TOLOWER "${CMAKE_BUILD_TYPE}" build_type)
set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
set(compiler_flags "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${config}}")
if(LAYOUTBENCH_CUDA)
  string(PREPEND compiler "nvcc ${CMAKE_CUDA_COMPILER_VERSION}, ")
  set(compiler_flags
    "${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${config}} -arch=${CMAKE_CUDA_ARCHITECTURES}")
endif()
string(STRIP "${compiler_flags}" compiler_flags)

configure_file("${PROJECT_SOURCE_DIR}/bench/app/build_info.cpp.in" build_info.cpp @ONLY)
