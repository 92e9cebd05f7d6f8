#include "bench/app/workload_json.hpp"

#include <nlohmann/json.hpp>

#include "bench/app/result_file.hpp"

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

}  // namespace

std::string workload_json(const Variant& variant, Index count) {
  const WorkloadInfo& info = *variant.info;
  Json json{{"name", info.name},
            {"axes", Json::object()},
            {"record", info.record_name},
            {"record_bytes", info.record.bytes},
            {"kernel_type", info.kernel_type},
            {"record_type", info.record_type},
            {"grid", info.width != nullptr},
            {"has_params", info.has_params}};
  if (!info.result_type.empty()) {
    json["returns"] = info.result_type;
  }
  for (const auto& [key, value] : variant.choices) {
    json["axes"][key] = value;
  }
  for (Index c = 0; c < info.record.columns.size(); ++c) {
    const Column& column = info.record.columns[c];
    const auto in = [c](const Selection& list) { return std::ranges::binary_search(list, c); };
    const char* const access = in(info.reads)     ? "read"
                               : in(info.updates) ? "update"
                               : in(info.writes)  ? "write"
                                                  : "none";
    json["columns"].push_back({{"name", info.column_names[c]},
                               {"member", info.member_names[column.member]},
                               {"bytes", column.bytes},
                               {"access", access}});
  }
  for (const LayoutInfo& layout : info.layouts) {
    json["layouts"][layout.name] = layout_json(layout, variant.shape(count));
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace layoutbench::detail
