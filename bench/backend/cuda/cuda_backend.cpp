#include <fmt/core.h>

#include <layoutbench/layouts/detail/memory/cuda_memory.hpp>

#include "bench/backend/cuda/inspect.hpp"
#include "bench/backend/cuda/library_copy.hpp"
#include "bench/backend/cuda/monitor.hpp"
#include "bench/backend/cuda/timer.hpp"

namespace layoutbench::detail {
namespace {

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

int driver_version() {
  int version = 0;
  LAYOUTBENCH_DETAIL_CUDA(cudaDriverGetVersion(&version));
  return version;
}

DeviceInfo query_device(int device) {
  cudaDeviceProp properties{};
  LAYOUTBENCH_DETAIL_CUDA(cudaGetDeviceProperties(&properties, device));
  const std::string_view uuid(properties.uuid.bytes, sizeof(properties.uuid.bytes));
  // The clock is in kHz, the width in bits, and data moves on both edges.
  const Index pin_rate = device_attribute(cudaDevAttrMemoryClockRate) * 1000 *
                         device_attribute(cudaDevAttrGlobalMemoryBusWidth) / 8 * 2;
  return {"cuda",
          "",
          properties.name,
          fmt::format("{:016x}", std::hash<std::string_view>{}(uuid)),
          fmt::format("sm_{}{}", properties.major, properties.minor),
          version_text(driver_version()),
          version_text(CUDART_VERSION),
          properties.totalGlobalMem,
          static_cast<Index>(properties.l2CacheSize),
          static_cast<double>(pin_rate)};
}

class CudaBackend final : public Backend {
 public:
  CudaBackend(DeviceInfo info, const BackendRequest& request)
      : info_(std::move(info)),
        timer_(stream_.get(), info_.l2_bytes, request.profile),
        monitor_(request.device) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] const Memory& memory() const override { return memory_; }
  [[nodiscard]] Index free_bytes() const override { return free_device_bytes(); }
  [[nodiscard]] Stream stream() const override { return stream_.get(); }

  void synchronize() override {
    // A twin launches with <<< >>>, which reports a bad launch only here.
    LAYOUTBENCH_DETAIL_CUDA(cudaGetLastError());
    LAYOUTBENCH_DETAIL_CUDA(cudaStreamSynchronize(stream()));
  }

  [[nodiscard]] bool alive() override { return cudaDeviceSynchronize() == cudaSuccess; }

  void copy(End from, End to, Index count) override { library_copy(from, to, count, stream()); }

  void fill(std::byte* start, Index bytes, std::byte value) override {
    LAYOUTBENCH_DETAIL_CUDA(cudaMemsetAsync(start, static_cast<int>(value), bytes, stream()));
  }

  void launch(const KernelInfo& kernel, Channel& channel, Index blocks) override {
    launch_kernel(kernel.code.function, blocks, kernel.geometry.threads, channel.arguments(),
                  stream());
  }

  void scan(const std::byte* start, Index bytes, Index stride_bytes, std::byte value) override {
    queue_scan(start, bytes, stride_bytes, value, counters(count_), stream());
  }

  void scan(const Stripes& stripes, std::byte value) override {
    queue_scan(stripes, value, counters(count_), stream());
  }

  [[nodiscard]] Index take_count() override { return take(count_, 1)[0]; }

  [[nodiscard]] std::vector<std::uint64_t> digest(const Mapping& mapping) override {
    if (sums_.size() < mapping.slots.size() * sizeof(Counter)) {
      sums_ = Bytes(mapping.slots.size() * sizeof(Counter), memory_);
    }
    queue_digest(mapping, counters(sums_), stream());
    return take(sums_, mapping.slots.size());
  }

  void start_group() override { timer_.trust_gate(); }

  [[nodiscard]] double time(const Work& work, Cache cache) override {
    return timer_.time(work, cache);
  }

  [[nodiscard]] double resolution_seconds() const override { return 0.5e-6; }

  [[nodiscard]] std::vector<std::string> disturbances() override {
    std::vector<std::string> flags = monitor_.flags();
    if (timer_.ungated()) {
      flags.emplace_back("ungated");
    }
    return flags;
  }

  [[nodiscard]] std::optional<Resources> resources(const void* kernel,
                                                   unsigned threads) const override {
    cudaFuncAttributes attributes{};
    LAYOUTBENCH_DETAIL_CUDA(cudaFuncGetAttributes(&attributes, kernel));
    int blocks = 0;
    LAYOUTBENCH_DETAIL_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &blocks, kernel, static_cast<int>(threads), 0));
    const Index most_threads = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
    return Resources{static_cast<Index>(attributes.numRegs), attributes.localSizeBytes,
                     attributes.sharedSizeBytes,
                     static_cast<double>(blocks) * threads / static_cast<double>(most_threads)};
  }

 private:
  static Counter* counters(const Bytes& bytes) { return reinterpret_cast<Counter*>(bytes.data()); }

  /// Reads counters, and sets them back to zero.
  std::vector<std::uint64_t> take(const Bytes& bytes, Index count) {
    std::vector<std::uint64_t> values(count);
    LAYOUTBENCH_DETAIL_CUDA(cudaMemcpyAsync(values.data(), bytes.data(), count * sizeof(Counter),
                                            cudaMemcpyDeviceToHost, stream()));
    fill(bytes.data(), count * sizeof(Counter), std::byte{0});
    synchronize();
    return values;
  }

  DeviceInfo info_;
  DeviceMemory memory_;
  OwnedStream stream_ = make_stream();
  Timer timer_;
  Monitor monitor_;
  Bytes count_{sizeof(Counter), memory_};
  Bytes sums_;
};

}  // namespace

std::unique_ptr<Backend> open_cuda_backend(const BackendRequest& request, std::string& absence) {
  int devices = 0;
  const cudaError_t counting = cudaGetDeviceCount(&devices);
  const int driver = driver_version();
  if (counting != cudaSuccess && driver > 0 && driver / 1000 < CUDART_VERSION / 1000) {
    throw Error(fmt::format(
        "the driver supports CUDA {}, and this program was built with CUDA {}; update the driver, "
        "or build with an older toolkit",
        version_text(driver), version_text(CUDART_VERSION)));
  }
  const bool no_driver = driver == 0 && !gpu_is_present();
  if (counting == cudaErrorNoDevice || (counting != cudaSuccess && no_driver)) {
    absence = no_driver ? "no NVIDIA driver is installed" : "the driver finds no GPU";
    return nullptr;
  }
  if (counting != cudaSuccess) {
    throw Error(
        fmt::format("there is a GPU, but CUDA cannot use it: {}; check nvidia-smi, or pass "
                    "--backend=host to measure the CPU",
                    cudaGetErrorString(counting)));
  }
  if (request.device >= devices) {
    throw Error(fmt::format("--device: there is no GPU {}; choose from 0 to {}", request.device,
                            devices - 1));
  }
  LAYOUTBENCH_DETAIL_CUDA(cudaSetDevice(request.device));
  DeviceInfo info = query_device(request.device);
  if (!device_has_code()) {
    throw Error(fmt::format(
        "this program was built for {}, and {} is {}; build again with "
        "-DCMAKE_CUDA_ARCHITECTURES={}",
        built_architectures(), info.name, info.architecture, info.architecture.substr(3)));
  }
  return std::make_unique<CudaBackend>(std::move(info), request);
}

}  // namespace layoutbench::detail
