#pragma once

#include "bench/backend/recovery.hpp"
#include "bench/data/batch.hpp"

namespace layoutbench::detail {

/// How the message starts if the body crashes on its real inputs.
inline constexpr const char* on_a_plain_array = "on a plain array, the workload";

/// Runs the body on a plain array, on the backend of the cells. So it has their arithmetic, their
/// `__device__` functions and their `__constant__` variables, and none of their addressing.
class RecordRunner {
 public:
  /// Where the records of a batch stand, and what the body sees of the others.
  struct Setting {
    Index first = 0;
    /// If given, the index of each record.
    std::span<const Index> indices{};
    /// If given, one for each byte of a record.
    std::span<const ByteMask> masks{};
    /// If given, gets the body's reads of other records.
    std::vector<OtherRead>* reads = nullptr;
  };

  /// Throws `Error` unless the subject has a `per_record` function and declared fields.
  explicit RecordRunner(const Problem& problem);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const RecordFunction& function() const { return function_; }
  [[nodiscard]] const DeclaredFields& declared() const { return declared_; }
  [[nodiscard]] const RecordType& type() const { return *problem_.collections()[0].type; }

  /// The inputs from `first` on, on the host.
  [[nodiscard]] Batch inputs(Index first, Index count) const {
    return Batch::of_inputs(problem_, problem_.collections(), first, count);
  }

  /// What the body makes of a batch. Throws `Error` if it reads out of range.
  [[nodiscard]] Batch run(const Batch& before, const Setting& setting);

  /// Runs on the inputs from `first` on, and gives the digest of each output in turn.
  [[nodiscard]] Digest digest(Index first, Index count);

 private:
  void make_room(Index count);
  /// Throws `Skip` for a body that cannot run on this backend.
  void launch(const RecordCall& call) const;
  [[nodiscard]] const char* host_obstacle_of(const RecordCall& call) const;
  /// Runs on what `scratch_` holds, and returns the number of reads that were traced.
  Index execute(Index count, const Setting& setting);
  /// Copies values to the backend; null for none.
  template <class T>
  T* send(Bytes& room, std::span<const T> values);

  Backend& backend_;
  const Problem& problem_;
  const RecordFunction& function_;
  const DeclaredFields& declared_;
  // On the backend.
  Batch scratch_;
  Bytes params_;
  Bytes indices_;
  Bytes masks_;
  Bytes log_;
  Bytes reads_;
};

}  // namespace layoutbench::detail
