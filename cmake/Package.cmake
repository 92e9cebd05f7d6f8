# The CMake package, in the build tree and installed; the rest of an install; and the archive.

include(CMakePackageConfigHelpers)

set(package_dir lib/cmake/layoutbench)
set(share_dir share/layoutbench)

write_basic_package_version_file(layoutbenchConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/AddBenchmark.cmake AddBenchmark.cmake COPYONLY)
configure_file(cmake/CheckViews.cmake CheckViews.cmake COPYONLY)
configure_file(cmake/toolchain.cmake.in toolchain.cmake @ONLY)
foreach(package benchmark fmt)
  if(NOT ${package}_BINARY_DIR)
    set(linked_${package} "${${package}_VERSION}")
  endif()
endforeach()
set(dependency_hints "")
configure_file(cmake/layoutbenchConfig.cmake.in installed/layoutbenchConfig.cmake @ONLY)
foreach(folder IN ITEMS "${benchmark_DIR}" "${fmt_DIR}" "${benchmark_BINARY_DIR}"
    "${fmt_BINARY_DIR}")
  if(folder)
    string(APPEND dependency_hints " [==[${folder}]==]")
  endif()
endforeach()
configure_file(cmake/layoutbenchConfig.cmake.in layoutbenchConfig.cmake @ONLY)
install(FILES cmake/AddBenchmark.cmake cmake/CheckViews.cmake
  "${PROJECT_BINARY_DIR}/installed/layoutbenchConfig.cmake"
  "${PROJECT_BINARY_DIR}/layoutbenchConfigVersion.cmake" DESTINATION ${package_dir})

function(layoutbench_export target name)
  install(TARGETS ${target} EXPORT ${name} ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
  install(EXPORT ${name} NAMESPACE layoutbench:: DESTINATION ${package_dir})
  export(EXPORT ${name} NAMESPACE layoutbench::)
endfunction()

layoutbench_export(layoutbench_layouts layoutbenchLayouts)
install(DIRECTORY layouts kernels DESTINATION include/layoutbench
  FILES_MATCHING PATTERN "*.hpp" PATTERN workloads EXCLUDE)
set(generated all_layouts all_routes route_names enter leave)
list(TRANSFORM generated REPLACE ".+" "${LAYOUTBENCH_INCLUDE_DIR}/layoutbench/\\0.hpp")
install(FILES layouts/layouts.hpp kernels/for_each.hpp ${generated} DESTINATION include/layoutbench)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION ${share_dir})
install(DIRECTORY docs DESTINATION ${share_dir})

if(LAYOUTBENCH_BENCHMARKS)
  layoutbench_export(layoutbench_bench layoutbenchBench)
  install(TARGETS layoutbench RUNTIME DESTINATION bin)
  install(FILES bench/benchmark.hpp DESTINATION include/layoutbench)
  install(FILES bench/setup.hpp bench/program.hpp DESTINATION include/layoutbench/bench)
  install(DIRECTORY bench/model DESTINATION include/layoutbench/bench
    FILES_MATCHING PATTERN "*.hpp")
  install(DIRECTORY bench/describe DESTINATION include/layoutbench/bench
    FILES_MATCHING PATTERN "*.hpp" PATTERN registry.hpp EXCLUDE)
  install(DIRECTORY cmake/user DESTINATION ${share_dir}/cmake)
  install(DIRECTORY examples DESTINATION ${share_dir} PATTERN CMakeLists.txt EXCLUDE)
  install(DIRECTORY scripts DESTINATION ${share_dir} USE_SOURCE_PERMISSIONS
    REGEX "/(__pycache__|test\\.sh|lint\\.sh|requirements-dev\\.txt)$" EXCLUDE)
  install(DIRECTORY python DESTINATION ${share_dir} PATTERN __pycache__ EXCLUDE)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/installed/bin")
  foreach(command run profile plot compare)
    string(REGEX REPLACE "plot|compare" report script ${command})
    _layoutbench_link("../${share_dir}/scripts/${script}.sh"
      "${PROJECT_BINARY_DIR}/installed/bin/layoutbench-${command}")
  endforeach()
  install(DIRECTORY "${PROJECT_BINARY_DIR}/installed/bin" DESTINATION .)
  # Shared libraries outside the system's folders stay reachable wherever the tree is moved.
  set_target_properties(layoutbench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
include(CPack)
