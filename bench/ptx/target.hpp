#pragma once

#include <layoutbench/layouts/detail/address/mapping.hpp>

#include "bench/ptx/profile.hpp"

namespace layoutbench::detail::ptx {

/// Kernels hold a record's number in 32 bits with a sign, and may be `most_folded_records` off.
inline constexpr Index most_records = 2'000'000'000;
inline constexpr std::int64_t most_folded_records = std::int64_t{1} << 27U;

/// Where a byte of the first record goes.
struct Place {
  Index plane;
  /// From the start of the new allocation.
  Index offset_bytes;
  Index stride_bytes;
};

/// Bytes of an access that stay together, and aligned, in the new layout.
struct Piece {
  Index offset_bytes;
  Index bytes;
};

/// An array of the application, and the layout that it moves to.
class Target {
 public:
  /// Throws `Unsupported` for rows that are not dense or not tiles as `Aosoa` has them, for too
  /// many records, or for fields that leave a byte of the record out.
  Target(Index position, const Array& old, const SchemeInfo& layout);

  [[nodiscard]] Index record_bytes() const { return scheme.record.bytes; }
  /// `byte` may be past the end of the record, and then counts from the start of the next.
  [[nodiscard]] const Place& place_of(Index byte) const { return places_[byte % record_bytes()]; }

  /// The fewest pieces for an access of `bytes` that may start at any of `starts` in a record.
  [[nodiscard]] std::vector<Piece> pieces_of(std::span<const Index> starts, Index bytes) const;

  Index array;
  std::uint64_t old_base;
  Index old_bytes;
  SchemeInfo scheme;
  /// Not yet placed. A last record that is cut short counts as a whole one.
  Mapping mapping;

 private:
  [[nodiscard]] bool stays_together(Index start, Index bytes) const;

  std::vector<Place> places_;
};

}  // namespace layoutbench::detail::ptx
