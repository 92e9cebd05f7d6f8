#pragma once

#include "bench/data/batch.hpp"
#include "bench/data/inputs.hpp"

namespace layoutbench::detail {

/// Runs the body on a plain array, on the backend of the cells. So it has their arithmetic, their
/// `__device__` functions and their `__constant__` variables, and none of their addressing.
class Reference {
 public:
  /// Where the records of a batch stand, and what the body sees of the others.
  struct Setting {
    Index first = 0;
    /// If given, the index of each record.
    std::span<const Index> indices{};
    /// If given, one for each byte of a record.
    std::span<const Disguise> disguises{};
    /// If given, gets the body's reads of other records.
    std::vector<OtherRead>* reads = nullptr;
  };

  Reference(Backend& backend, const Problem& problem, const Inputs& inputs);

  [[nodiscard]] const Problem& problem() const { return problem_; }

  /// What the body makes of a batch. Throws `Error` if it reads out of range.
  [[nodiscard]] Batch run(const Batch& before, const Setting& setting);

  /// Runs on the inputs from `first` on, and gives the digest of each output in turn.
  [[nodiscard]] Digest digest(Index first, Index count);

 private:
  void make_room(Index count);
  /// Runs on what `scratch_` holds, and returns the number of reads that were traced.
  Index execute(Index count, const Setting& setting);
  /// Copies values to the backend; null for none.
  template <class T>
  T* send(Bytes& room, std::span<const T> values);

  Backend& backend_;
  const Problem& problem_;
  const Inputs& inputs_;
  // On the backend.
  Batch scratch_;
  Bytes params_;
  Bytes indices_;
  Bytes disguises_;
  Bytes log_;
  Bytes reads_;
};

}  // namespace layoutbench::detail
