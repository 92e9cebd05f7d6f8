#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <layoutbench/bench/model/subject.hpp>

namespace layoutbench::detail {

Subject::Subject(std::string given_name) : name(std::move(given_name)) {}
Subject::Subject(const Subject& other) = default;
Subject::Subject(Subject&& other) noexcept = default;
Subject& Subject::operator=(const Subject& other) = default;
Subject& Subject::operator=(Subject&& other) noexcept = default;
Subject::~Subject() = default;

Collection& Subject::add_collection(std::shared_ptr<RecordType> type, InputKind inputs) {
  Collection added{collections.size(), std::move(type), std::nullopt, inputs};
  const RecordType& element = *added.type;
  if (!element.layouts.empty()) {
    added.record = std::ranges::find(records, added.type) - records.begin();
    if (added.record == records.size()) {
      records.push_back(added.type);
    }
  }
  // Messages number the collections that the user has listed.
  std::string number;
  if (inputs == InputKind::filled) {
    added.label = fmt::format("collection {} ({})", added.position + 1, element.spelling);
    number = fmt::format(" (collection {})", added.position + 1);
  }
  for (Index c = 0; c < element.record.columns.size(); ++c) {
    added.column_labels.push_back(inputs == InputKind::none ? "the result"
                                  : added.record
                                      ? element.name + "." + element.column_names[c] + number
                                      : "the " + element.spelling + number);
  }
  return collections.emplace_back(std::move(added));
}

void Subject::add_variant(Variant variant) { variants.push_back(std::move(variant)); }

const LayoutInfo* Subject::layout_of(const Collection& collection,
                                     const Assignment& layouts) const {
  return collection.record ? &records[*collection.record]->layouts[layouts[*collection.record]]
                           : nullptr;
}

std::vector<std::string> Subject::layout_names(const Assignment& layouts) const {
  std::vector<std::string> names(records.size());
  for (Index r = 0; r < records.size(); ++r) {
    names[r] = records[r]->layouts[layouts[r]].name;
  }
  return names;
}

std::string Subject::name_of(const Assignment& layouts) const {
  const std::vector<std::string> names = layout_names(layouts);
  const bool uniform = std::ranges::adjacent_find(names, std::not_equal_to{}) == names.end();
  return uniform ? names[0] : fmt::format("{}", fmt::join(names, ","));
}

bool Subject::has_code(bool gpu) const {
  return std::ranges::any_of(variants, [gpu](const Variant& variant) {
    return variant.role == Variant::Role::candidate && variant.on_gpu == gpu;
  });
}

bool Subject::has_inputs(InputKind inputs) const {
  return std::ranges::find(collections, inputs, &Collection::inputs) != collections.end();
}

std::span<const Collection> Subject::input_collections() const {
  return {collections.begin(),
          std::ranges::find(collections, InputKind::none, &Collection::inputs)};
}

bool Subject::stacks_an_array(Index stack_bytes) const {
  const std::optional<DeclaredFields>& declared = collections[0].declared;
  if (!per_record || !declared) {
    return false;
  }
  if (per_record->copies_arrays || stack_bytes < record_bytes()) {
    return per_record->copies_arrays;
  }
  // A member that is too short for a loop goes there too, if the body indexes it at run time.
  constexpr Index least_bytes = 256;
  std::vector<Index> declared_bytes(records[0]->member_names.size());
  for (const Index c : merged(declared->loaded(), declared->writes)) {
    const Column& column = records[0]->record.columns[c];
    declared_bytes[column.member] += column.bytes;
  }
  return std::ranges::max(declared_bytes) >= least_bytes;
}

Subject records_alone(std::string name, std::shared_ptr<RecordType> type) {
  Subject subject(std::move(name));
  subject.add_collection(std::move(type), InputKind::generated);
  subject.layouts_stay_allocated = true;
  return subject;
}

}  // namespace layoutbench::detail
