#pragma once

// The records of an array, from the accesses to it. A wrong guess costs speed and never a result:
// `rewrite` is right for any size of record, and for any fields that fill it.

#include <layoutbench/bench/model/record_type.hpp>

#include "bench/ptx/profile.hpp"

namespace layoutbench::detail::ptx {

struct Access {
  Site site;
  Reach reach;
};

/// Join those of all launches, and of all arrays that are to share a layout.
std::vector<Access> accesses_to(const Profile& profile, Index array);

/// Nothing for an array of plain numbers, or for records over `most_record_bytes`.
std::optional<Index> record_bytes_of(std::span<const Access> accesses);

inline constexpr Index most_record_bytes = 4096;

/// Fields for `record_of` that fill the record, each named by its offset, as `at_12`.
std::vector<ScalarField> fields_of(std::span<const Access> accesses, Index record_bytes);

}  // namespace layoutbench::detail::ptx
