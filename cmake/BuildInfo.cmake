# Writes what a result file says about the build.

# A copy of the sources without .git can be told its commit.
set(commit "$ENV{LAYOUTBENCH_COMMIT}")
if(NOT commit AND EXISTS "${PROJECT_SOURCE_DIR}/.git")
  execute_process(COMMAND git describe --always --dirty --exclude=*
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()

string(TOLOWER "${CMAKE_BUILD_TYPE}" build_type)
_layoutbench_describe_compiler(${LAYOUTBENCH_CUDA} "")

configure_file("${PROJECT_SOURCE_DIR}/bench/app/build_info.cpp.in" build_info.cpp @ONLY)
