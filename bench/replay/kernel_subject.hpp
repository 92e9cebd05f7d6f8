#pragma once

#include <mutex>

#include "bench/measure/harness.hpp"
#include "bench/ptx/rewrite.hpp"
#include "bench/replay/stage.hpp"

namespace layoutbench::detail::replay {

/// An array with some columns in fewer bytes.
struct NarrowRecord {
  /// For each column.
  std::vector<ptx::NarrowType> types;
  /// Its last layout is the one that is used.
  std::shared_ptr<RecordType> stored;

  [[nodiscard]] const SchemeInfo& scheme() const { return stored->layouts.back().scheme; }
  /// In the memory that the engine has given to the array at its full width.
  [[nodiscard]] Mapping laid_over(const Mapping& wide) const {
    return placed_at(stored->layouts.back().map(wide.count), wide.regions[0].base);
  }
};

/// By the position of the array in the application.
using NarrowRecords = std::map<Index, NarrowRecord>;

/// A saved launch as a `Subject`. Its collections are what the launch touches, and its record types
/// those of the kernel's `arrays`. The reference is the application's own machine code.
class KernelSubject {
 public:
  KernelSubject(const Application& application, const AppKernel& replayed, const Stage& stage);

  /// Rewrites and compiles the kernel for these layouts, unless that is done. A variant that cannot
  /// be had has an obstacle. Several threads may call it, for different layouts.
  const Variant& variant(const Assignment& layouts);
  /// Unloads it, with its copy of the `__device__` arrays. No trial may be using it.
  void drop_variant(const Assignment& layouts) { variants_.erase(layouts); }
  /// One that is not kept. A narrowed array must have a layout other than that of today.
  [[nodiscard]] Variant make_variant(const Assignment& layouts,
                                     const NarrowRecords& narrowed = {}) const;

  [[nodiscard]] const Subject& subject() const { return *subject_; }
  [[nodiscard]] const SharedHarness& harness() const { return harness_; }
  /// The position in the application of the array that the collection holds.
  [[nodiscard]] std::optional<Index> array_in(const Collection& collection) const {
    return collection.record ? std::optional(kernel.arrays[*collection.record]) : std::nullopt;
  }

  const AppKernel& kernel;
  /// The state of L2 that is most like that in the application.
  Cache cache = Cache::cold;

 private:
  /// Where a collection comes from.
  struct Source {
    FilledArray inputs;
    /// Of the kernel's extents, those that it holds.
    std::vector<Index> extents{};
  };

  struct Changes {
    std::vector<ptx::Target> targets;
    std::vector<ptx::MovedTable> tables;
  };

  void add_array(const AppArray& array, Index position);
  void add_extents(std::vector<Index> extents, const std::shared_ptr<RecordType>& records,
                   const std::string& name, const Mapping& home);
  void add_table(const AppArray& array);
  [[nodiscard]] Filled fill() const;
  [[nodiscard]] Changes changes_for(const Assignment& layouts, const NarrowRecords& narrowed) const;
  void bind_code(Variant& variant, const Changes& changes, const NarrowRecords& narrowed) const;

  const Application& application_;
  Stage stage_;
  std::shared_ptr<Subject> subject_;
  SharedHarness harness_;
  /// One for each collection. The last of them hold `variables_`.
  std::vector<Source> sources_;
  std::vector<const SavedMemory*> variables_;
  std::mutex mutex_;
  std::map<Assignment, Variant> variants_;
};

}  // namespace layoutbench::detail::replay
