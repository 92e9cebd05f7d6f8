#pragma once

#include <layoutbench/layouts/detail/memory/bytes.hpp>

#include "bench/backend/backend.hpp"
#include "bench/backend/digest.hpp"
#include "bench/describe/registry.hpp"

namespace layoutbench::detail {

/// Guard bytes, padding and results that nothing has written hold this.
inline constexpr std::byte poison{0xa5};

/// A workload at one size: its inputs and parameters, and what its body makes of them.
class Problem {
 public:
  /// Throws `TooLarge` before it makes anything that cannot fit.
  Problem(Backend& backend, Variant variant, Index count, Index seed);

  [[nodiscard]] const Variant& variant() const { return variant_; }
  [[nodiscard]] const WorkloadInfo& info() const { return *variant_.info; }
  [[nodiscard]] Shape shape() const { return shape_; }
  [[nodiscard]] Index count() const { return shape_.count(); }
  /// The records that the body runs on.
  [[nodiscard]] Index visited() const;
  [[nodiscard]] bool visits(Index index) const;
  [[nodiscard]] Index array_bytes() const { return array_bytes_; }
  /// With the device's addresses in its side arrays.
  [[nodiscard]] const std::byte* device_params() const { return device_params_.data(); }

  /// Host memory holds this many records at a time, however many there are.
  [[nodiscard]] Index chunk_records() const;
  /// Writes inputs to a plain array.
  void generate(Index first, Index count, std::byte* records) const;
  /// Calls `use(chunk, first)` with each chunk of the inputs.
  void each_chunk(const std::function<void(const Mapping&, Index)>& use) const;
  [[nodiscard]] const Digest& input_digest() const;

  /// Runs the body on `count` plain records from index `first`, in place.
  void run_reference(Index first, Index count, std::byte* records, std::byte* results,
                     Observer* observer = nullptr) const;

 private:
  [[nodiscard]] Place place(Index index) const;
  void prepare_params();
  void run_reference_on_device(ReferenceCall call) const;

  Backend& backend_;
  Variant variant_;
  Shape shape_;
  Index seed_;
  Setup setup_;
  Bytes host_params_;
  Bytes device_params_;
  std::vector<Bytes> device_arrays_;
  Index array_bytes_ = 0;
  /// All inputs, where the reference runs, for a body that reads other records.
  Bytes all_;
  mutable Digest input_digest_;
};

/// Throws `TooLarge`, with both figures, unless that much is free.
void require_room(Index needed_bytes, Index free_bytes, const char* where);

}  // namespace layoutbench::detail
