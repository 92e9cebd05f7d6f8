#pragma once

#include <layoutbench/bench/model/workload_info.hpp>

namespace layoutbench::detail {

/// What follows from the kind of backend alone, and so is known without opening a device.
struct BackendKind {
  const char* name;
  /// Whether it has a bus, routes, and kernels that nvcc has compiled.
  bool gpu;
  /// What messages call its memory.
  const char* memory;
  /// A warm sample holds as many launches as go over about so many bytes.
  Index batch_bytes;
  /// A rough rate, for the progress line.
  double bytes_per_second;
  /// The large size of an all-pairs kernel. A CPU takes a second for 2^14 records.
  Index most_pairwise_records;
  /// Whether its times are steady enough that more rounds sharpen a ranking.
  bool steady;

  [[nodiscard]] bool runs(const KernelInfo& kernel) const {
    return (kernel.run_on_host == nullptr) == gpu;
  }
  [[nodiscard]] bool runs(const TwinInfo& twin) const { return (twin.kernel != nullptr) == gpu; }
};

inline constexpr BackendKind cuda_kind{.name = "cuda",
                                       .gpu = true,
                                       .memory = "device",
                                       .batch_bytes = Index{1} << 30U,
                                       .bytes_per_second = 5e11,
                                       .most_pairwise_records = Shape::max_count,
                                       .steady = true};

inline constexpr BackendKind host_kind{.name = "host",
                                       .gpu = false,
                                       .memory = "host",
                                       .batch_bytes = Index{4} << 20U,
                                       .bytes_per_second = 2e9,
                                       .most_pairwise_records = 1024,
                                       .steady = false};

struct DeviceInfo {
  BackendKind kind;
  /// Why `auto` took the host.
  std::string note{};
  std::string name{};
  std::string id{};
  std::string architecture{};
  std::string driver{};
  std::string toolkit{};
  Index memory_bytes = 0;
  Index l2_bytes = 0;
  /// From the memory clock that the device reports, which may be wrong: see `Calibration`.
  double reported_pin_rate = 0;
};

/// What a run learns about the device at its start.
struct Calibration {
  /// What one miss fetches from DRAM.
  Index fetch_bytes = 64;
  /// Bytes per second; 0 where there is none to trust.
  double pin_rate = 0;
};

/// No copy can pass the pins. Where one does, as on a Jetson Orin, the reported clock is wrong.
constexpr double trusted_pin_rate(double reported_rate, double copy_rate) {
  return copy_rate > reported_rate ? 0 : reported_rate;
}

}  // namespace layoutbench::detail
