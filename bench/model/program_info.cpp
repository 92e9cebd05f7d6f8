#include <fmt/format.h>
#include <fmt/ranges.h>

#include <layoutbench/bench/model/program_info.hpp>
#include <sstream>

#include "bench/model/errors.hpp"

namespace layoutbench::detail {
namespace {

Assignment read_assignment(const ProgramInfo& program, const std::string& text) {
  std::vector<std::string> names;
  std::istringstream list(text);
  for (std::string name; std::getline(list >> std::ws, name, ',');) {
    names.push_back(name);
  }
  if (names.size() != 1 && names.size() != program.records.size()) {
    throw UsageError(fmt::format("a twin of {} has the layout '{}'; name one layout, or {}",
                                 program.type, text, program.records.size()));
  }
  Assignment layouts{};
  for (Index r = 0; r < program.records.size(); ++r) {
    const std::vector<LayoutInfo>& known = program.records[r].layouts;
    const std::string& name = names[r % names.size()];
    const auto found = std::ranges::find(known, name, &LayoutInfo::name);
    if (found == known.end()) {
      throw UsageError(fmt::format("a twin of {} has the layout '{}', which {} does not have",
                                   program.type, name, program.records[r].record_name));
    }
    layouts[r] = static_cast<std::uint8_t>(found - known.begin());
  }
  return layouts;
}

}  // namespace

void ProgramInfo::add_step(const Assignment& layouts, const char* route, bool on_gpu,
                           void (*run)(const StepCall&)) {
  steps.push_back({layouts, route, on_gpu, run});
}

void ProgramInfo::add_twin(
    const std::string& layout, bool on_gpu,
    std::function<void(const void*, std::span<const TwinData>, Stream)> step) {
  const auto run = [step = std::move(step)](const StepCall& call) {
    std::vector<std::vector<void*>> columns(call.collections.size());
    std::vector<TwinData> data;
    for (const Mapping& mapping : call.collections) {
      std::vector<void*>& own = columns[data.size()];
      for (Index c = 0; c < mapping.slots.size(); ++c) {
        own.push_back(mapping.count == 0 ? nullptr : mapping.address(c, 0));
      }
      data.push_back({mapping.count, own, nullptr});
    }
    step(call.program, data, call.stream);
  };
  twins.push_back({read_assignment(*this, layout), "argument", on_gpu, run});
}

std::vector<std::string> ProgramInfo::layout_names(const Assignment& layouts) const {
  std::vector<std::string> names(records.size());
  for (Index r = 0; r < records.size(); ++r) {
    names[r] = records[r].layouts[layouts[r]].name;
  }
  return names;
}

std::string ProgramInfo::name_of(const Assignment& layouts) const {
  const std::vector<std::string> names = layout_names(layouts);
  const bool uniform = std::ranges::adjacent_find(names, std::not_equal_to{}) == names.end();
  return uniform ? names[0] : fmt::format("{}", fmt::join(names, ","));
}

Mapping ProgramInfo::map(Index collection, const Assignment& layouts, Index count) const {
  const CollectionInfo& info = collections[collection];
  return info.record ? records[*info.record].layouts[layouts[*info.record]].map(count)
                     : struct_mapping(info.element, count, info.element.bytes);
}

}  // namespace layoutbench::detail
