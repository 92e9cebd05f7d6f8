#pragma once

#include "bench/check/record_runner.hpp"
#include "bench/data/workspace.hpp"

namespace layoutbench::detail {

/// What the collections hold after one launch on plain arrays, on the backend of the cells.
///
/// A subject's `per_record` function computes any chunk of that when it is needed. For any other
/// subject, its first candidate in `aos` runs on all the data, and the results stay on the backend.
class Reference {
 public:
  /// Throws `Error` for a mistake in the subject itself, and `Skip` if it cannot run here.
  explicit Reference(const Workspace& workspace);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  /// What runs the record function; null if the results are stored.
  [[nodiscard]] RecordRunner* runner() const { return runner_.get(); }
  /// While this lives, a crash is put down to the reference, and so to every cell of the group.
  [[nodiscard]] CrashScope crash_scope() const;

  /// The collections in the sets that are compared together: a record goes with its result.
  [[nodiscard]] std::vector<std::span<const Collection>> sets() const;
  /// The elements of a set that are compared at a time.
  [[nodiscard]] Index chunk_length(std::span<const Collection> set) const;
  /// The digest of the results, collection after collection.
  [[nodiscard]] Digest digest(std::span<const Collection> set) const;
  /// The results for a batch of inputs, which starts at the index `first`.
  [[nodiscard]] Batch results(const Batch& before, Index first) const;

  // These are for stored results.
  [[nodiscard]] std::span<const Mapping> stored() const { return stored_.mappings; }
  /// Runs once more, on other memory.
  [[nodiscard]] Placed run_again() const { return run(*variant_, nullptr); }
  /// The type of each body that it launches through `on`, in the order of its first launch.
  [[nodiscard]] const std::vector<const std::type_info*>& bodies() const { return bodies_; }

 private:
  /// Runs the first variant in `aos` whose route accepts the arguments.
  void store_results();
  [[nodiscard]] Placed run(const Variant& variant, LaunchWatcher* watcher) const;

  const Workspace& workspace_;
  const Problem& problem_;
  std::unique_ptr<RecordRunner> runner_;
  const Variant* variant_ = nullptr;
  Placed stored_;
  std::vector<const std::type_info*> bodies_;
};

/// The digests of some collections of `data`, one after the other.
Digest digest_of(Backend& backend, std::span<const Collection> set, std::span<const Mapping> data);

}  // namespace layoutbench::detail
