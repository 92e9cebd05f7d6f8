layoutbench_list_axis(all_layouts.hpp AllLayouts layouts
  aos
  aos_aligned
  soa
  aosoa32
  aosoa128
  pitched
  blocks
  split
  per_member
)

find_package(Threads REQUIRED)

add_library(layoutbench_layouts INTERFACE)
add_library(layoutbench::layouts ALIAS layoutbench_layouts)
set_target_properties(layoutbench_layouts PROPERTIES EXPORT_NAME layouts)
target_include_directories(layoutbench_layouts INTERFACE
  "$<BUILD_INTERFACE:${LAYOUTBENCH_INCLUDE_DIR}>")
target_compile_features(layoutbench_layouts INTERFACE cxx_std_20)
_layoutbench_require_cuda_20(layoutbench_layouts BUILD_INTERFACE)
# Without it, nvcc compiles a kernel that calls std::min or indexes a std::array to nothing.
target_compile_options(layoutbench_layouts INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--expt-relaxed-constexpr>")
target_link_libraries(layoutbench_layouts INTERFACE Threads::Threads)
