#include "bench/replay/cuda_gpu.hpp"

#include <cuda.h>

#include <layoutbench/layouts/detail/memory/cuda_memory.hpp>
#include <mutex>

#include "bench/backend/cuda/function_resources.hpp"
#include "bench/model/errors.hpp"
#include "bench/replay/narrowing_copy.hpp"

namespace layoutbench::detail::replay {
namespace {

/// Registers are dealt to four warps at a time, and to a thread in eights.
unsigned registers_that_fit(unsigned threads) {
  return device_attribute(cudaDevAttrMaxRegistersPerBlock) / round_up(threads, 128) / 8 * 8;
}

void require_stack(Index bytes) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::size_t limit = 0;
  LAYOUTBENCH_DETAIL_CUDA(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
  if (limit < bytes) {
    LAYOUTBENCH_DETAIL_CUDA(cudaDeviceSetLimit(cudaLimitStackSize, bytes));
  }
}

class DriverKernel final : public LoadedKernel {
 public:
  explicit DriverKernel(const AppKernel& kernel)
      : launch_(*kernel.launch),
        symbol_(kernel.history->symbol),
        parameters_(launch_.arguments()) {}

  void load(const std::string& image, int device);
  [[nodiscard]] Index attribute(CUfunction_attribute which) const {
    return function_attribute(function_, which);
  }
  [[nodiscard]] unsigned threads() const;

  void launch(Stream stream) const override;
  [[nodiscard]] std::span<std::byte> variable(const std::string& name) const override;
  [[nodiscard]] Resources resources() const override;

 private:
  const SavedLaunch& launch_;
  const std::string& symbol_;
  std::vector<std::string> parameters_;
  std::shared_ptr<CUmod_st> module_;
  CUfunction function_ = nullptr;
};

void DriverKernel::load(const std::string& image, int device) {
  const auto set = [&](CUfunction_attribute which, int value) {
    call_driver("cuFuncSetAttribute", function_, which, value);
  };
  try {
    LAYOUTBENCH_DETAIL_CUDA(cudaSetDevice(device));
    require_stack(launch_.stack_bytes);
    CUmodule module = nullptr;
    call_driver("cuModuleLoadData", &module, image.c_str());
    module_ = {module, [](CUmodule loaded) { driver().call("cuModuleUnload", loaded); }};
    call_driver("cuModuleGetFunction", &function_, module, symbol_.c_str());
    // So that lazy loading happens here, and not in the first launch.
    call_driver("cuFuncLoad", function_);
    if (attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) < launch_.shared_bytes) {
      set(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, static_cast<int>(launch_.shared_bytes));
    }
    set(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, launch_.carveout);
  } catch (const Error& error) {
    throw Unsupported(std::string("the driver does not take its code: ") + error.what());
  }
}

unsigned DriverKernel::threads() const {
  return launch_.block[0] * launch_.block[1] * launch_.block[2];
}

void DriverKernel::launch(Stream stream) const {
  std::vector<const void*> parameters;
  parameters.reserve(parameters_.size());
  for (const std::string& bytes : parameters_) {
    parameters.push_back(bytes.data());
  }
  std::vector<CUlaunchAttribute> attributes;
  if (launch_.cooperative) {
    attributes.emplace_back().id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
    attributes.back().value.cooperative = 1;
  }
  if (const auto [x, y, z] = launch_.cluster; x > 0) {
    attributes.emplace_back().id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    attributes.back().value.clusterDim = {x, y, z};
  }
  const auto [grid, block] = std::pair(launch_.grid, launch_.block);
  const CUlaunchConfig config{grid[0],
                              grid[1],
                              grid[2],
                              block[0],
                              block[1],
                              block[2],
                              launch_.shared_bytes,
                              stream,
                              attributes.data(),
                              static_cast<unsigned>(attributes.size())};
  try {
    call_driver("cuLaunchKernelEx", &config, function_, parameters.data(),
                static_cast<void**>(nullptr));
  } catch (const Error& error) {
    // As when more registers leave no room for all blocks of a cooperative launch.
    throw Unsupported(error.what());
  }
}

std::span<std::byte> DriverKernel::variable(const std::string& name) const {
  CUdeviceptr address = 0;
  Index bytes = 0;
  const bool exists =
      driver().call("cuModuleGetGlobal_v2", &address, &bytes, module_.get(), name.c_str());
  return {pointer_to(address), exists ? bytes : 0};
}

Resources DriverKernel::resources() const {
  return function_resources(function_, threads(), launch_.shared_bytes);
}

class CudaGpu final : public Gpu {
 public:
  CudaGpu(const CaptureFolder& folder, HomeMemory& home, int device, Assembler assemble)
      : folder_(folder), home_(home), device_(device), assemble_(std::move(assemble)) {}

  [[nodiscard]] std::shared_ptr<LoadedKernel> load(const AppKernel& kernel,
                                                   const std::string& ptx) const override {
    const auto loaded = std::make_shared<DriverKernel>(kernel);
    loaded->load(ptx.empty() ? folder_.read(kernel.history->image)
                             : assemble_(ptx, folder_.max_registers_of(*kernel.history)),
                 device_);
    if (!ptx.empty() &&
        loaded->attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK) < loaded->threads()) {
      loaded->load(assemble_(ptx, registers_that_fit(loaded->threads())), device_);
    }
    return loaded;
  }

  void restore(std::span<const SavedMemory> memory) override { home_.restore(memory); }
  void mark_stale(std::span<const SavedMemory> memory) override { home_.mark_stale(memory); }

  void queue_copy(void* to, const void* from, Index bytes, Stream stream) override {
    if (bytes > 0) {
      LAYOUTBENCH_DETAIL_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
    }
  }

  void queue_fill(const Stripes& stripes, std::byte value, Stream stream) override {
    auto* const start = const_cast<std::byte*>(stripes.start);
    LAYOUTBENCH_DETAIL_CUDA(stripes.rows == 1
                                ? cudaMemsetAsync(start, int(value), stripes.row_bytes, stream)
                                : cudaMemset2DAsync(start, stripes.pitch_bytes, int(value),
                                                    stripes.row_bytes, stripes.rows, stream));
  }

  void queue_narrowing(const Mapping& from, const Mapping& to,
                       std::span<const ptx::NarrowType> types, Stream stream) override {
    for (Index c = 0; c < types.size(); ++c) {
      queue_narrowed_column(from, to, c, types[c], stream);
    }
  }

 private:
  const CaptureFolder& folder_;
  HomeMemory& home_;
  int device_;
  Assembler assemble_;
};

}  // namespace

std::unique_ptr<Gpu> open_cuda_gpu(const CaptureFolder& folder, HomeMemory& home, int device,
                                   Assembler assemble) {
  return std::make_unique<CudaGpu>(folder, home, device, std::move(assemble));
}

}  // namespace layoutbench::detail::replay
