set(routes
  argument
  constant
  symbol
  device_struct
  grid_constant
  nested
  texture
)
layoutbench_list_axis(all_routes.hpp AllRoutes kernels/routes ${routes})
layoutbench_name_routes(${routes})

set(workloads
  drift
  nbody
  fields
  gather
  grid
  population
  md
  lookup
)
list(TRANSFORM workloads REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/workloads/\\0.cu")
set(LAYOUTBENCH_WORKLOADS ${workloads} PARENT_SCOPE)
