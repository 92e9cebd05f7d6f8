#pragma once

// A program with its types erased. This is all that the measuring core knows of it.

#include <layoutbench/bench/model/workload_info.hpp>

namespace layoutbench::detail {

inline constexpr Index most_record_types = 6;

/// A layout for each record type, as its position in that type's `layouts`.
using Assignment = std::array<std::uint8_t, most_record_types>;

struct CollectionInfo {
  /// Of an element, as the program's file can spell it.
  std::string type;
  /// The element of a plain array is one column.
  RecordInfo element;
  std::vector<Lane> lanes;
  /// Its position in `ProgramInfo::records`; a plain array has none.
  std::optional<Index> record;
  bool unordered;
};

/// Hears of each launch through `on`.
class LaunchWatcher {
 public:
  virtual void before(const std::type_info& body) = 0;
  virtual void after() = 0;

 protected:
  ~LaunchWatcher() = default;
};

struct StepCall {
  const void* program;
  std::span<const Mapping> collections;
  Stream stream;
  /// May be null.
  LaunchWatcher* watcher;
};

/// `step`, compiled for one assignment and one route; or a twin.
struct StepCode {
  Assignment layouts;
  const char* route;
  bool on_gpu;
  std::function<void(const StepCall&)> run;
};

/// A vector that `fill` has filled.
struct Filled {
  std::shared_ptr<void> owner;
  const void* elements;
  Index count;
};

struct ProgramInfo {
  /// A C++ spelling that works in the user's file.
  std::string type;
  bool takes_on = false;
  bool compiled_by_nvcc = false;
  /// Each record type once, with its layouts, of which the first is `aos`.
  std::vector<WorkloadInfo> records;
  std::vector<CollectionInfo> collections;

  Index object_bytes = 0;
  std::shared_ptr<void> (*make)() = nullptr;
  std::vector<Filled> (*fill)(void* program, Setup& setup) = nullptr;
  std::vector<StepCode> steps;
  std::vector<StepCode> twins;

  // Not inline: a program's file would compile them hundreds of times.
  void add_step(const Assignment& layouts, const char* route, bool on_gpu,
                void (*run)(const StepCall&));
  void add_twin(const std::string& layout, bool on_gpu,
                std::function<void(const void*, std::span<const TwinData>, Stream)> step);

  /// The layout of each record type.
  [[nodiscard]] std::vector<std::string> layout_names(const Assignment& layouts) const;
  /// The one layout of all record types, or those names with commas between.
  [[nodiscard]] std::string name_of(const Assignment& layouts) const;
  /// Where a collection's elements lie, before they are allocated.
  [[nodiscard]] Mapping map(Index collection, const Assignment& layouts, Index count) const;
};

}  // namespace layoutbench::detail
