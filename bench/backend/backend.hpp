#pragma once

#include <filesystem>
#include <functional>
#include <layoutbench/layouts/detail/copy/host_copy.hpp>
#include <layoutbench/layouts/detail/memory/storage.hpp>

#include "bench/backend/device.hpp"
#include "bench/backend/strand.hpp"

namespace layoutbench::detail {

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

/// Reading the host's clock and waking from a wait vary by about this much.
inline constexpr double host_clock_resolution_seconds = 1e-6;

/// A program's warm sample runs its step once to prepare, and once timed.
inline constexpr Index runs_in_a_sample = 2;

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
  /// Whichever streams `work` uses, it starts after what `stream()` holds, and ends before what
  /// that gets next. So all of it is in a time.
  virtual void enclose(const Work& work) = 0;
  /// Also waits for what a workload's own host code has queued, in any stream.
  virtual void synchronize_device() = 0;
  /// False once a kernel has crashed and taken the context with it.
  [[nodiscard]] virtual bool alive() = 0;

  /// All columns, the way that `layoutbench::copy` takes.
  virtual void copy(End from, End to, Index count) = 0;
  /// Plain bytes, with either end on the device or the host. It returns when they have arrived.
  virtual void copy_bytes(void* to, const void* from, Index bytes) = 0;
  /// Copies each strand to its packed bytes, or back.
  virtual void move_strands(std::span<const Strand> strands, Packing packing) = 0;
  virtual void fill(std::byte* start, Index bytes, std::byte value) = 0;
  virtual void launch(const KernelInfo& kernel, Channel& channel, Index blocks) = 0;
  /// Throws `Skip` for a body that cannot run here.
  virtual void run_reference(const WorkloadInfo& info, const ReferenceCall& call) = 0;

  /// Reads 16 bytes in every `stride_bytes`, and counts the words with a byte that is not `value`.
  virtual void scan(const std::byte* start, Index bytes, Index stride_bytes, std::byte value) = 0;
  /// The same for every byte of `stripes`.
  virtual void scan(const Stripes& stripes, std::byte value) = 0;
  /// What the scans since the last call have counted.
  [[nodiscard]] virtual Index take_count() = 0;
  /// `first` is the index that the mapping's record 0 has in the whole.
  [[nodiscard]] virtual std::vector<std::uint64_t> digest(const Mapping& mapping, Index first) = 0;
  /// Equal for data that holds the same records, in any order.
  [[nodiscard]] virtual std::uint64_t order_free_digest(const Mapping& mapping) = 0;

  /// Forgets what the cells of the group before did to the timing.
  virtual void start_group() {}
  /// The seconds that `work` takes on the device. It may need several tries, and runs `prepare`, if
  /// there is one, before each.
  [[nodiscard]] virtual double time(const Work& work, Cache cache, const Work& prepare) = 0;
  /// The same for only those parts of `work` that lie between a pair of marks.
  [[nodiscard]] virtual double time_marked(const Work& work, Cache cache, const Work& prepare) = 0;
  /// The seconds on the host's clock until `work` is done on the device.
  [[nodiscard]] double time_until_done(const Work& work);
  /// Queues the start or the end of a part that `time` and `time_until_done` leave out.
  virtual void mark() = 0;
  void untimed(const Work& work) {
    mark();
    work();
    mark();
  }
  /// The smallest difference that `time` can show in each of so many launches.
  [[nodiscard]] virtual double resolution_seconds(Index launches) const = 0;
  /// What may have spoilt the samples since the last call, as the flags of a row.
  [[nodiscard]] virtual std::vector<std::string> disturbances() = 0;
  [[nodiscard]] virtual std::optional<Resources> resources(const void* kernel,
                                                           unsigned threads) const = 0;

  /// Throws `TooLarge`, with both figures, unless that much of its memory is free.
  void require_room(Index bytes) const;

  Calibration calibration;

 private:
  /// The seconds of the untimed work since the last call.
  [[nodiscard]] virtual double take_untimed_seconds() = 0;
};

struct BackendRequest {
  std::string name = "auto";
  int device = 0;
  /// No gate and no flush, which would only clutter a profile.
  bool bare = false;
  /// Whether work in CUDA's default stream is ordered with the backend's, and so timed with it.
  bool joins_default_stream = false;
};

/// Throws `Error` for a GPU that was asked for and is missing, or is present and unusable.
std::unique_ptr<Backend> open_backend(const BackendRequest& request);

std::unique_ptr<Backend> open_host_backend(std::string note, bool bare);

/// Null, with the reason in `absence`, if there is no GPU or no CUDA code in this build.
std::unique_ptr<Backend> open_cuda_backend(const BackendRequest& request, std::string& absence);

/// Whether the NVIDIA driver has a device file, which needs no CUDA to see.
bool gpu_is_present(const std::filesystem::path& root = "/");

Index available_host_bytes();
void require_host_room(Index bytes);

/// The seconds that `work` takes on the host's clock.
double host_seconds(const Work& work);

}  // namespace layoutbench::detail
