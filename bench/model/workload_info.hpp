#pragma once

// A workload with its types erased. This is all that the measuring core knows of it.

#include <functional>
#include <layoutbench/bench/model/lane.hpp>
#include <layoutbench/bench/model/reference_call.hpp>
#include <layoutbench/bench/setup.hpp>
#include <layoutbench/kernels/body/frame.hpp>
#include <layoutbench/kernels/routes/channel.hpp>
#include <layoutbench/layouts/detail/address/mapping.hpp>
#include <layoutbench/layouts/detail/address/scheme.hpp>
#include <layoutbench/layouts/detail/record/selection.hpp>
#include <optional>
#include <typeinfo>

namespace layoutbench::detail {

struct KernelInfo {
  RouteInfo route;
  const char* path;
  Geometry geometry;
  RouteCode code;
  /// Set for the host backend's kernels, which have no `code`.
  void (*run_on_host)(const std::byte* frame, Index blocks);
};

using NaiveCopy = void (*)(const Mapping& from, const Mapping& to, Stream stream);

struct LayoutInfo {
  std::string name;
  /// The C++ type that adopts it.
  std::string type;
  SchemeInfo scheme;
  Mapping (*map)(Shape) = nullptr;
  void (*write_view)(const Mapping& mapping, std::byte* frame) = nullptr;
  FrameInfo frame;
  std::vector<KernelInfo> kernels;
  NaiveCopy naive_from_aos = nullptr;
  NaiveCopy naive_to_aos = nullptr;

  /// Not inline: a workload's file would compile the growth of the vector a hundred times.
  void add(const KernelInfo& kernel);
};

struct TwinInfo {
  std::string layout;
  std::string path;
  std::function<void(const TwinData&, const std::byte* params, Stream)> launch;
  const void* kernel;
  unsigned threads;
};

struct ProgramInfo;

struct WorkloadInfo {
  // Not inline, so that a workload's file need not compile them.
  WorkloadInfo();
  WorkloadInfo(const WorkloadInfo& other);
  WorkloadInfo(WorkloadInfo&& other) noexcept;
  WorkloadInfo& operator=(const WorkloadInfo& other);
  WorkloadInfo& operator=(WorkloadInfo&& other) noexcept;
  ~WorkloadInfo();

  std::string name;
  /// The file that adds a program.
  std::string file;
  /// C++ spellings that work in the user's file. `result_type` is empty if the body returns none.
  std::string kernel_type;
  std::string record_type;
  std::string result_type;

  RecordInfo record;
  std::string record_name;
  std::vector<std::string> member_names;
  std::vector<std::string> column_names;
  std::vector<Lane> lanes;
  std::vector<LayoutInfo> layouts;

  Selection reads;
  Selection updates;
  Selection writes;
  /// Of the body's return value; no bytes if it has none.
  RecordInfo result;
  std::vector<Lane> result_lanes;
  bool pairwise = false;
  bool reads_around = false;
  /// See `CopiesArrays`.
  bool copies_arrays = false;
  /// The columns that it visits in each row of a grid; 0 for all.
  Index grid_columns = 0;

  bool has_params = false;
  Index params_bytes = 0;
  /// Constructs the parameters in place, and lets the workload fill them.
  void (*prepare)(std::byte* params, Setup& setup) = nullptr;
  void (*init)(std::byte* record, const Place& place, Random& random) = nullptr;
  /// Set for a workload on a grid.
  Index (*width)(const Setup& setup) = nullptr;
  /// The host's takes some of the call's records, and is null for a body that is `device_only`. The
  /// device's is null without nvcc.
  void (*reference_on_host)(const ReferenceCall& call, Index first, Index count) = nullptr;
  void (*reference_on_device)(const ReferenceCall& call, Stream stream) = nullptr;
  std::optional<Tolerance> tolerance;
  std::optional<double> useful_bytes_per_record;

  std::vector<Axis> axes;
  std::vector<Index> sizes;
  Index max_records = Shape::max_count;
  bool brief = false;
  /// Launches per time step, for a kernel of a mix.
  std::optional<double> weight;
  std::vector<TwinInfo> twins;

  /// Set for a program. The rest then holds only its name, axes, sizes and tolerance, and its first
  /// record type, whose bytes set the usual sizes.
  std::shared_ptr<const ProgramInfo> program;

  [[nodiscard]] bool reads_others() const { return reads_around || pairwise; }
  /// Whether a kernel with a stack of this size copies a long member of its record there.
  [[nodiscard]] bool stacks_an_array(Index stack_bytes) const;
};

/// How the file that defines a type can spell it.
std::string type_spelling(const std::type_info& type);

/// Called before `main`; the factory runs later, where its errors can be reported.
bool register_workloads(std::vector<WorkloadInfo> (*factory)(const char* name), const char* name,
                        const char* file = "");

}  // namespace layoutbench::detail
