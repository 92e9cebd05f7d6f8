#pragma once

// What a search proposes for a record: the arguments of `Groups<...>` or of `Aosoa<Tile>`.

#include <layoutbench/layouts/detail/address/run_time_scheme.hpp>
#include <optional>

namespace layoutbench::detail {

struct ProposedGroup {
  /// Positions among the record's members, rising.
  std::vector<Index> members;
  bool padded = false;

  bool operator==(const ProposedGroup&) const = default;
};

struct Proposal {
  std::vector<ProposedGroup> groups{};
  /// The length of a tile, or 0. A proposal with tiles has no groups.
  Index tile = 0;

  bool operator==(const Proposal&) const = default;
};

/// Throws `Error` for what would not compile, such as a member in two groups.
RunTimeScheme scheme_from(const RecordInfo& record, const Proposal& proposal);

/// The proposal that keeps the same members together. There is none for rows that are not dense.
std::optional<Proposal> proposal_from(const SchemeInfo& scheme);

/// One form for all proposals that place alike: the groups in the order of their first members,
/// with no padding that changes nothing, and no group of a single column.
Proposal simplest_form(const RecordInfo& record, Proposal proposal);

}  // namespace layoutbench::detail
