#include "bench/app/workload_json.hpp"

#include <fstream>
#include <layoutbench/bench/model/program_info.hpp>
#include <layoutbench/layouts/detail/memory/storage.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

#include "bench/app/result_file.hpp"
#include "bench/app/step_names.hpp"

namespace layoutbench::detail {
namespace {

Json layout_json(const LayoutInfo& layout, Shape shape) {
  const Mapping mapping = layout.map(shape);
  Json json{{"type", layout.type}, {"row_records", mapping.row_records}};
  for (const Plane& plane : mapping.planes) {
    json["planes"].push_back({{"region", plane.region},
                              {"offset_bytes", plane.offset_bytes},
                              {"stride_bytes", plane.stride_bytes},
                              {"pitch_bytes", host_pitch_bytes(mapping.regions[plane.region])}});
  }
  for (const Slot& slot : mapping.slots) {
    json["slots"].push_back({slot.plane, slot.offset_bytes});
  }
  return json;
}

void add_record(Json& json, const WorkloadInfo& info, Shape shape) {
  json["record"] = info.record_name;
  json["record_bytes"] = info.record.bytes;
  json["record_type"] = info.record_type;
  for (Index c = 0; c < info.record.columns.size(); ++c) {
    const Column& column = info.record.columns[c];
    json["columns"].push_back({{"name", info.column_names[c]},
                               {"member", info.member_names[column.member]},
                               {"bytes", column.bytes}});
  }
  for (const LayoutInfo& layout : info.layouts) {
    json["layouts"][layout.name] = layout_json(layout, shape);
  }
}

void add_workload(Json& json, const WorkloadInfo& info, Shape shape) {
  json["kernel_type"] = info.kernel_type;
  json["grid"] = info.width != nullptr;
  json["has_params"] = info.has_params;
  if (!info.result_type.empty()) {
    json["returns"] = info.result_type;
  }
  add_record(json, info, shape);
  for (Index c = 0; c < info.record.columns.size(); ++c) {
    const auto in = [c](const Selection& list) { return std::ranges::binary_search(list, c); };
    json["columns"][c]["access"] = in(info.reads)     ? "read"
                                   : in(info.updates) ? "update"
                                   : in(info.writes)  ? "write"
                                                      : "none";
  }
}

void add_program(Json& json, const ProgramInfo& program, const std::string& file, Shape shape) {
  std::ostringstream source;
  source << std::ifstream(file).rdbuf();
  const std::vector<std::string> names =
      step_names(source.str(), program.type, program.collections.size());
  json["program_type"] = program.type;
  json["takes"] = program.takes_on ? "on" : "stream";
  for (Index c = 0; c < names.size(); ++c) {
    const CollectionInfo& collection = program.collections[c];
    Json entry{{"name", names[c]},
               {"type", collection.type},
               {"unordered", collection.unordered},
               {"element_bytes", collection.element.bytes}};
    if (collection.record) {
      entry["record"] = *collection.record;
    }
    json["collections"].push_back(std::move(entry));
  }
  for (const WorkloadInfo& record : program.records) {
    add_record(json["records"].emplace_back(), record, shape);
  }
}

}  // namespace

std::string workload_json(const Variant& variant, Index count) {
  const WorkloadInfo& info = *variant.info;
  Json json{{"name", info.name}, {"axes", Json::object()}};
  for (const auto& [key, value] : variant.choices) {
    json["axes"][key] = value;
  }
  if (info.program) {
    add_program(json, *info.program, info.file, count);
  } else {
    add_workload(json, info, variant.shape(count));
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace layoutbench::detail
