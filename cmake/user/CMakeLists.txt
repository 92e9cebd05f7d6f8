# Builds one user's file against the package. scripts/run.sh configures this.

cmake_minimum_required(VERSION 3.25)
project(workload LANGUAGES CXX)
find_package(layoutbench REQUIRED)

# Including the file frees its name, ending and folder from what nvcc's command line can carry.
set(file "$ENV{LAYOUTBENCH_FILE}")
file(CONFIGURE OUTPUT workload.cu CONTENT "#include \"@file@\"\n" @ONLY)
layoutbench_add_benchmark(workload "${CMAKE_BINARY_DIR}/workload.cu")
