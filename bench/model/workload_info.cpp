#include "bench/model/workload_info.hpp"

#include <algorithm>

namespace layoutbench::detail {

void LayoutInfo::add(const KernelInfo& kernel) { kernels.push_back(kernel); }

WorkloadInfo::WorkloadInfo() = default;
WorkloadInfo::WorkloadInfo(const WorkloadInfo& other) = default;
WorkloadInfo::WorkloadInfo(WorkloadInfo&& other) noexcept = default;
WorkloadInfo& WorkloadInfo::operator=(const WorkloadInfo& other) = default;
WorkloadInfo& WorkloadInfo::operator=(WorkloadInfo&& other) noexcept = default;
WorkloadInfo::~WorkloadInfo() = default;

bool WorkloadInfo::stacks_an_array(Index stack_bytes) const {
  if (copies_arrays || stack_bytes < record.bytes) {
    return copies_arrays;
  }
  // One that is too short for a loop goes there too, if the body indexes it at run time.
  constexpr Index least_bytes = 256;
  std::vector<Index> declared_bytes(member_names.size());
  for (const Selection* list : {&reads, &updates, &writes}) {
    for (const Index c : *list) {
      declared_bytes[record.columns[c].member] += record.columns[c].bytes;
    }
  }
  return std::ranges::max(declared_bytes) >= least_bytes;
}

}  // namespace layoutbench::detail
