# The benchmark library's dependencies: the enclosing project's own, or installed ones, or downloads.

set(packages benchmark fmt nlohmann_json CLI11)
set(least_versions 1.7.1 8 3.10 2.1)
set(missing "")
foreach(package version IN ZIP_LISTS packages least_versions)
  if(NOT TARGET ${package}::${package})
    find_package(${package} ${version} QUIET)
  endif()
  if(NOT TARGET ${package}::${package})
    list(APPEND missing ${package})
  endif()
endforeach()
if(missing AND NOT LAYOUTBENCH_BENCHMARKS)
  list(JOIN missing ", " missing)
  message(FATAL_ERROR "layoutbench_add_benchmark needs ${missing}. Install what is missing, or set "
    "LAYOUTBENCH_BENCHMARKS=ON to download it.")
endif()

include(FetchContent)

set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_WERROR OFF)
set(BENCHMARK_ENABLE_INSTALL OFF)
set(FMT_INSTALL OFF)
FetchContent_Declare(benchmark SYSTEM
  URL https://github.com/google/benchmark/archive/refs/tags/v1.9.5.tar.gz
  URL_HASH SHA256=9631341c82bac4a288bef951f8b26b41f69021794184ece969f8473977eaa340)
FetchContent_Declare(fmt SYSTEM
  URL https://github.com/fmtlib/fmt/archive/refs/tags/10.2.1.tar.gz
  URL_HASH SHA256=1250e4cc58bf06ee631567523f48848dc4596133e163f02615c97f78bab6c811)
FetchContent_Declare(nlohmann_json SYSTEM
  URL https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
  URL_HASH SHA256=d6c65aca6b1ed68e7a182f4757257b107ae403032760ed6ef121c9d55e81757d)
FetchContent_Declare(CLI11 SYSTEM
  URL https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.2.tar.gz
  URL_HASH SHA256=f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a)
if(missing)
  FetchContent_MakeAvailable(${missing})
endif()

# Warnings for the project's own targets; users' targets keep their own.
function(layoutbench_own_target target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${LAYOUTBENCH_WERROR})
  _layoutbench_compile_cu(${target} ${LAYOUTBENCH_CUDA})
endfunction()

# With LAYOUTBENCH_JOIN, replaces the files in the list `list_name` that match `pattern` by NAME.cu,
# which includes them all. nvcc takes ten seconds for the headers of each file.
function(layoutbench_join list_name name pattern)
  if(LAYOUTBENCH_JOIN)
    set(joined ${${list_name}})
    list(FILTER joined INCLUDE REGEX "${pattern}")
    list(REMOVE_ITEM ${list_name} ${joined})
    list(TRANSFORM joined REPLACE ".+" "#include \"\\0\"\n")
    string(CONCAT text ${joined})
    file(CONFIGURE OUTPUT ${name}.cu CONTENT "@text@" @ONLY)
    set(${list_name} ${${list_name}} "${CMAKE_CURRENT_BINARY_DIR}/${name}.cu" PARENT_SCOPE)
  endif()
endfunction()
