#include "bench/model/collection.hpp"

namespace layoutbench::detail {

std::vector<std::vector<Lane>> lanes_by_column(const RecordInfo& record,
                                               const std::vector<Lane>& lanes) {
  std::vector<std::vector<Lane>> all;
  for (const Column& column : record.columns) {
    std::ranges::copy_if(lanes, std::back_inserter(all.emplace_back()), [&](const Lane& lane) {
      return lane.offset_bytes >= column.offset_bytes &&
             lane.offset_bytes < column.offset_bytes + column.bytes;
    });
  }
  return all;
}

Selection Collection::merged(const Selection& a, const Selection& b) {
  Selection both;
  std::ranges::merge(a, b, std::back_inserter(both));
  return both;
}

std::vector<Collection> collections_of(const WorkloadInfo& info, Index count) {
  std::vector<Collection> all{{.role = Collection::Role::records,
                               .record = info.record,
                               .count = count,
                               .lanes = lanes_by_column(info.record, info.lanes),
                               .reads = info.reads,
                               .updates = info.updates,
                               .writes = info.writes}};
  for (const std::string& name : info.column_names) {
    all[0].column_names.push_back(info.record_name + "." + name);
  }
  if (info.result.bytes > 0) {
    all.push_back(
        {.role = Collection::Role::results,
         .record = info.result,
         .count = count,
         .column_names = std::vector<std::string>(info.result.columns.size(), "the result"),
         .lanes = lanes_by_column(info.result, info.result_lanes),
         .writes = all_columns(info.result)});
  }
  return all;
}

}  // namespace layoutbench::detail
