#pragma once

#include <filesystem>
#include <istream>
#include <layoutbench/layouts/detail/basics.hpp>

namespace layoutbench::detail {

/// What a process may still allocate before a container's or a job's memory limit ends it, or the
/// largest `Index` with no limit. `membership` is as in /proc/self/cgroup, `mount` as
/// /sys/fs/cgroup.
Index cgroup_free_bytes(std::istream& membership, const std::filesystem::path& mount);

}  // namespace layoutbench::detail
