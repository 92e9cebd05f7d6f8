#pragma once

#include "bench/backend/digest.hpp"

namespace layoutbench::detail {

/// `rows` runs of bytes, `pitch_bytes` apart.
struct Stripes {
  const std::byte* start;
  Index row_bytes;
  Index rows = 1;
  Index pitch_bytes = 0;
};

/// Looks at a backend's memory without copying it to the host. What returns a value waits for the
/// backend's stream.
class Inspector {
 public:
  Inspector() = default;
  Inspector(const Inspector&) = delete;
  Inspector& operator=(const Inspector&) = delete;
  virtual ~Inspector() = default;

  /// Reads 16 bytes in every `stride_bytes`, and counts the words with a byte that is not `value`.
  virtual void scan(const std::byte* start, Index bytes, Index stride_bytes, std::byte value) = 0;
  /// Counts the bytes of `stripes` that are not `value`.
  virtual void scan(const Stripes& stripes, std::byte value) = 0;
  /// What the scans since the last call have counted.
  [[nodiscard]] virtual Index take_count() = 0;
  /// `first` is the index that the mapping's record 0 has in the whole.
  [[nodiscard]] virtual Digest digest(const Mapping& mapping, Index first) = 0;
  /// Equal for data that holds the same records, in any order.
  [[nodiscard]] virtual std::uint64_t order_free_digest(const Mapping& mapping) = 0;
};

}  // namespace layoutbench::detail
