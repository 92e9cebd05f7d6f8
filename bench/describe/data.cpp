#include <layoutbench/bench/describe/data.hpp>

namespace layoutbench::detail {

std::shared_ptr<RecordType> describe_type(const std::type_info& type, const RecordInfo& record,
                                          std::vector<Lane> lanes, const char* name,
                                          std::span<const MemberInfo> members) {
  auto made = std::make_shared<RecordType>(name, type_spelling(type), record, std::move(lanes));
  for (const MemberInfo& member : members) {
    made->member_names.emplace_back(member.name);
  }
  return made;
}

Index add_layout(RecordType& type, const Naming& naming, void (*require_all_listed)()) {
  type.add_layout(naming.scheme, naming.preset, naming.takes_fields).require_all_listed =
      require_all_listed;
  return type.layouts.size() - 1;
}

}  // namespace layoutbench::detail
