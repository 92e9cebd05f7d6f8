# All six in one benchmark, as they are measured for the published results. The first two launch only
# through on.for_each, so they need no nvcc.
set(programs flux.cu ray_queue.cu)
if(LAYOUTBENCH_CUDA)
  list(APPEND programs
    lattice_boltzmann.cu particle_in_cell.cu cross_sections.cu quantised_product.cu)
endif()

layoutbench_add_benchmark(real_codes ${programs})
layoutbench_own_target(real_codes)
