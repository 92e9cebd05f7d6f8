# These launch only through on.for_each, so they need no nvcc.
set(programs flux ray_queue)
if(LAYOUTBENCH_CUDA)
  list(APPEND programs lattice_boltzmann particle_in_cell cross_sections quantised_product)
endif()

foreach(program IN LISTS programs)
  layoutbench_add_benchmark(${program} ${program}.cu)
  layoutbench_own_target(${program})
endforeach()
