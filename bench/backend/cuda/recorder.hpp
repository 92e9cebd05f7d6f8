#pragma once

// Records the global accesses of compiled kernels.

#include <functional>
#include <layoutbench/bench/model/variant.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bench/backend/cuda/patch_data.hpp"

namespace layoutbench::detail {

struct Multiprocessors {
  Index count = 0;
  /// The clock rate, resident warps and L1 of one multiprocessor.
  double cycles_per_second = 0;
  Index most_warps = 0;
  Index l1_bytes = 0;
};

struct RawLaunch {
  /// The label that the work had set, and the name of the function.
  std::string label{};
  std::string function{};
  Index blocks = 0;
  Index block_warps = 0;
  /// A function's first launches stand for all of them.
  double repeats = 1;
  /// The exact bytes of each operation: in each range, and then in all other memory.
  std::vector<Index> totals{};
  Index request_count = 0;
  /// Where the stretches of the sample start, and their requests in the order of issue.
  std::vector<Index> first_warps{};
  std::vector<RawRequest> requests{};
  /// From `inspect`, which does not see dynamic shared memory.
  Resources resources{};
};

class Recorder {
 public:
  Recorder() = default;
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  virtual ~Recorder() = default;

  /// Runs `work`, and gives the first launch of each function its resources. Throws `Error`.
  [[nodiscard]] virtual std::vector<RawLaunch> inspect(const std::function<void()>& work) = 0;
  /// Comes after that and before the rest. It slows every kernel for good, and adds registers.
  virtual void start_patching() = 0;
  /// Runs `prepare` and `work`, and gives each launch its totals. The ranges are in rising order.
  /// Throws `Error`.
  [[nodiscard]] virtual std::vector<RawLaunch> count(std::span<const AddressRange> ranges,
                                                     const std::function<void()>& prepare,
                                                     const std::function<void()>& work) = 0;
  /// Counts, and then runs them again to take a sample that suits the counts.
  [[nodiscard]] virtual std::vector<RawLaunch> record(std::span<const AddressRange> ranges,
                                                      const std::function<void()>& prepare,
                                                      const std::function<void()>& work) = 0;
  /// Names the launches that follow.
  virtual void set_label(std::string label) = 0;
  /// Empty if the address has been freed.
  [[nodiscard]] virtual AddressRange allocation_at(Index address) const = 0;
  [[nodiscard]] virtual Multiprocessors multiprocessors() const = 0;
};

/// Must come before the process's first call of CUDA. Throws `Error` if there is no Sanitizer API.
Recorder& start_recorder();

}  // namespace layoutbench::detail
