foreach(example splat cross_section particles)
  layoutbench_add_benchmark(${example} ${example}.cu)
  layoutbench_own_target(${example})
endforeach()

add_executable(ship_it ship_it.cu)
target_link_libraries(ship_it PRIVATE layoutbench::layouts)
layoutbench_own_target(ship_it)
