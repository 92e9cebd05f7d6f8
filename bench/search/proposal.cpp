#include "bench/search/proposal.hpp"

#include <algorithm>
#include <layoutbench/layouts/aosoa.hpp>
#include <layoutbench/layouts/error.hpp>
#include <layoutbench/layouts/groups.hpp>

namespace layoutbench::detail {
namespace {

void sort_by_first_member(std::vector<ProposedGroup>& groups) {
  std::ranges::sort(groups, {}, &ProposedGroup::members);
}

bool padding_changes(const RecordInfo& record, const ProposedGroup& group) {
  const auto element = [&](bool padded) {
    const ColumnGroup first = scheme_from(record, {{{group.members, padded}}}).info().groups[0];
    return std::pair(first.stride_bytes, first.alignment);
  };
  return element(true) != element(false);
}

}  // namespace

RunTimeScheme scheme_from(const RecordInfo& record, const Proposal& proposal) {
  RunTimeScheme scheme(record);
  if (proposal.tile != 0) {
    if (!is_tile_length(proposal.tile) || !proposal.groups.empty()) {
      throw Error("a proposed tile has groups, or a length that Aosoa does not take");
    }
    place_in_tiles(scheme, proposal.tile);
    return scheme;
  }
  for (const ProposedGroup& group : proposal.groups) {
    std::vector<bool> chosen;
    for (const Column& column : record.columns) {
      chosen.push_back(std::ranges::binary_search(group.members, column.member));
    }
    if (std::ranges::count(chosen, true) == 0) {
      throw Error("a proposed group has no member of the record");
    }
    add_listed_group(scheme, chosen, group.padded);
  }
  if (!scheme.add_rest_singly().places_each_column_once()) {
    throw Error("a member is in two proposed groups");
  }
  return scheme;
}

std::optional<Proposal> proposal_from(const SchemeInfo& scheme) {
  if (scheme.rows.kind != RowKind::dense) {
    return std::nullopt;
  }
  std::vector<ProposedGroup> groups(scheme.groups.size());
  for (Index c = 0; c < scheme.slots.size(); ++c) {
    const ColumnGroup& placed = scheme.groups[scheme.slots[c].plane];
    ProposedGroup& group = groups[scheme.slots[c].plane];
    const Index member = scheme.record.columns[c].member;
    const bool is_new = group.members.empty() || group.members.back() != member;
    if (is_new && (placed.columns > 1 || placed.padded)) {
      group.members.push_back(member);
      group.padded = placed.padded;
    }
  }
  std::erase_if(groups, [](const ProposedGroup& group) { return group.members.empty(); });
  sort_by_first_member(groups);
  return Proposal{groups, scheme.rows.tile()};
}

Proposal simplest_form(const RecordInfo& record, Proposal proposal) {
  for (ProposedGroup& group : proposal.groups) {
    group.padded = group.padded && padding_changes(record, group);
  }
  return proposal_from(scheme_from(record, proposal).info()).value_or(proposal);
}

}  // namespace layoutbench::detail
