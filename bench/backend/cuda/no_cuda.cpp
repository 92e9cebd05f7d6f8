// What a build without nvcc has in place of this folder.

#include "bench/backend/backend.hpp"
#include "bench/backend/nvtx.hpp"

namespace layoutbench::detail {

std::unique_ptr<Backend> open_cuda_backend(const BackendRequest& request, std::string& absence) {
  if (request.name == "auto" && gpu_is_present()) {
    throw Error(
        "there is a GPU, but this program was built without CUDA; put nvcc on the PATH and build "
        "again, or pass --backend=host to measure the CPU");
  }
  absence = "this program was built without CUDA";
  return nullptr;
}

void push_range(const std::string& /*name*/, Phase /*phase*/) {}
void pop_range() {}

}  // namespace layoutbench::detail
