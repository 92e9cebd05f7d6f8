#pragma once

#include <functional>
#include <layoutbench/bench/model/workload_info.hpp>
#include <layoutbench/layouts/detail/copy/host_copy.hpp>
#include <layoutbench/layouts/detail/memory/storage.hpp>

namespace layoutbench::detail {

struct DeviceInfo {
  std::string backend;
  /// Why `auto` took the host.
  std::string note;
  std::string name;
  std::string id;
  std::string architecture;
  std::string driver;
  std::string toolkit;
  Index memory_bytes = 0;
  Index l2_bytes = 0;
  double pin_bytes_per_second = 0;

  [[nodiscard]] bool is_cuda() const { return backend == "cuda"; }
};

/// Records on the backend's device or on the host. The host backend's device is the host.
struct End {
  const Mapping& mapping;
  bool on_device;
  Index first = 0;
};

/// `rows` runs of bytes, `pitch_bytes` apart.
struct Stripes {
  const std::byte* start;
  Index row_bytes;
  Index rows = 1;
  Index pitch_bytes = 0;
};

struct Resources {
  Index registers;
  Index local_bytes;
  Index shared_bytes;
  double occupancy;
};

enum class Cache { cold, warm };

inline constexpr Index default_fetch_bytes = 64;

using Work = std::function<void()>;

/// Where cells run. Work is queued in one stream; what returns a value also waits for it.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  [[nodiscard]] virtual const Memory& memory() const = 0;
  [[nodiscard]] virtual Index free_bytes() const = 0;
  [[nodiscard]] virtual Stream stream() const = 0;
  virtual void synchronize() = 0;
  /// False once a kernel has crashed and taken the context with it.
  [[nodiscard]] virtual bool alive() = 0;

  /// All columns, the way that `layoutbench::copy` takes.
  virtual void copy(End from, End to, Index count) = 0;
  virtual void fill(std::byte* start, Index bytes, std::byte value) = 0;
  virtual void launch(const KernelInfo& kernel, Channel& channel, Index blocks) = 0;

  /// Reads 16 bytes in every `stride_bytes`, and counts the words with a byte that is not `value`.
  virtual void scan(const std::byte* start, Index bytes, Index stride_bytes, std::byte value) = 0;
  /// The same for every byte of `stripes`.
  virtual void scan(const Stripes& stripes, std::byte value) = 0;
  /// What the scans since the last call have counted.
  [[nodiscard]] virtual Index take_count() = 0;
  [[nodiscard]] virtual std::vector<std::uint64_t> digest(const Mapping& mapping) = 0;

  /// Forgets what the cells of the group before did to the timing.
  virtual void start_group() {}
  /// The seconds that `work` takes on the device.
  [[nodiscard]] virtual double time(const Work& work, Cache cache) = 0;
  /// The smallest difference that `time` can show.
  [[nodiscard]] virtual double resolution_seconds() const = 0;
  /// What may have spoilt the samples since the last call, as the flags of a row.
  [[nodiscard]] virtual std::vector<std::string> disturbances() = 0;
  [[nodiscard]] virtual std::optional<Resources> resources(const void* kernel,
                                                           unsigned threads) const = 0;

  /// What one miss fetches from DRAM. The driver measures it at the start of a run.
  Index fetch_bytes = default_fetch_bytes;
};

struct BackendRequest {
  std::string name = "auto";
  int device = 0;
  /// No gate and no flush, which would only clutter a profile.
  bool profile = false;
};

/// Throws `Error` for a GPU that was asked for and is missing, or is present and unusable.
std::unique_ptr<Backend> open_backend(const BackendRequest& request);

std::unique_ptr<Backend> open_host_backend(std::string note, bool profile);

/// Null, with the reason in `absence`, if there is no GPU or no CUDA code in this build.
std::unique_ptr<Backend> open_cuda_backend(const BackendRequest& request, std::string& absence);

/// Whether the NVIDIA driver has a device file, which needs no CUDA to see.
bool gpu_is_present();

Index available_host_bytes();

/// The seconds that `work` takes on the host's clock.
double host_seconds(const Work& work);

}  // namespace layoutbench::detail
