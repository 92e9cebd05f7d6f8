layoutbench_list_axis(all_layouts.hpp AllLayouts layouts
  aos
  aos_aligned
  soa
  aosoa32
  aosoa128
  pitched
  blocks
  split
)

find_package(Threads REQUIRED)

add_library(layoutbench_layouts INTERFACE)
add_library(layoutbench::layouts ALIAS layoutbench_layouts)
set_target_properties(layoutbench_layouts PROPERTIES EXPORT_NAME layouts)
target_include_directories(layoutbench_layouts INTERFACE
  "$<BUILD_INTERFACE:${LAYOUTBENCH_INCLUDE_DIR}>")
target_compile_features(layoutbench_layouts INTERFACE cxx_std_20)
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  # These releases do not know that nvcc has C++20.
  target_compile_options(layoutbench_layouts INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>")
else()
  target_compile_features(layoutbench_layouts INTERFACE cuda_std_20)
endif()
target_link_libraries(layoutbench_layouts INTERFACE Threads::Threads)
