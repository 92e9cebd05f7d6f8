#pragma once

// What the kernels of one launch or step touch, in terms that hold for every layout.

#include <cstdint>
#include <filesystem>
#include <layoutbench/layouts/detail/basics.hpp>
#include <string>
#include <vector>

#include "bench/backend/cuda/recorder.hpp"

namespace layoutbench::detail {

inline constexpr Index warp_lanes = 32;

enum class Operation : std::uint8_t { load, store, atomic };
inline constexpr Index operations = 3;

/// The rates and caches of the GPU, for the cost of a layout.
struct Machine {
  Multiprocessors multiprocessors;
  double dram_bytes_per_second = 0;
  Index l2_bytes = 0;
  /// What one miss fetches from DRAM.
  Index fetch_bytes = 64;
};

/// One of a subject's collections that have inputs. Any other memory that was touched follows
/// these, as arrays of bytes.
struct TracedCollection {
  Index count = 0;
  std::vector<Index> column_bytes{};
};

/// What one lane touches.
struct Touch {
  std::uint64_t collection : 8;
  std::uint64_t column : 16;
  /// As if the column were an array: the record times the column's bytes, plus the byte in it.
  std::uint64_t position : 40;
};

/// One instruction of one warp.
struct Request {
  /// Stretches of neighbouring warps are numbered within the sample; so are blocks and warps.
  std::uint32_t stretch;
  std::uint32_t block;
  std::uint32_t warp;
  /// A bit for each active lane. Their touches start at `first_touch`.
  std::uint32_t lanes;
  std::uint32_t first_touch;
  /// The bytes that each lane moves.
  std::uint16_t bytes;
  Operation operation;
  std::uint8_t unused = 0;
};

/// The exact bytes that all lanes of a launch ask of one column, with repeats.
struct ColumnTotal {
  Index collection = 0;
  Index column = 0;
  Operation operation = Operation::load;
  double bytes = 0;
};

struct TracedLaunch {
  std::string kernel;
  /// The launches that this one stands for.
  double repeats = 1;
  Index warps = 0;
  std::vector<ColumnTotal> totals{};
  /// A sample, warp by warp, and within a warp in the order of issue.
  std::vector<Request> requests{};
  std::vector<Touch> touches{};
};

struct Trace {
  Machine machine;
  std::vector<TracedCollection> collections;
  std::vector<TracedLaunch> launches;
  /// For a subject that uses views, its launches in `aos`, with only their totals, for each
  /// collection as one column. The compiler may make fewer accesses to real structs than to a view.
  /// These are not saved.
  std::vector<TracedLaunch> on_structs{};
};

/// Both throw `Error`. A file is for the build that wrote it.
void save_trace(const Trace& trace, const std::filesystem::path& path);
Trace load_trace(const std::filesystem::path& path);

}  // namespace layoutbench::detail
