#include "bench/backend/cgroup.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

namespace layoutbench::detail {
namespace {

constexpr Index no_cgroup_limit = std::numeric_limits<Index>::max();

/// What the two versions of cgroups call the same things.
struct CgroupNames {
  const char* folder;
  const char* limit;
  const char* usage;
  const char* stat_prefix;
};

constexpr CgroupNames cgroup_v1{"memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
                                "total_"};
constexpr CgroupNames cgroup_v2{"", "memory.max", "memory.current", ""};

Index free_in_cgroup(const std::filesystem::path& folder, const CgroupNames& names) {
  Index limit = 0;
  Index used = 0;
  if (!(std::ifstream(folder / names.limit) >> limit)) {
    return no_cgroup_limit;
  }
  std::ifstream(folder / names.usage) >> used;
  // Cached files count as used, but give way.
  const std::string prefix = names.stat_prefix;
  std::ifstream stat(folder / "memory.stat");
  std::string name;
  for (Index bytes = 0; stat >> name >> bytes;) {
    if (name == prefix + "active_file" || name == prefix + "inactive_file") {
      used -= std::min(used, bytes);
    }
  }
  return limit - std::min(limit, used);
}

}  // namespace

Index cgroup_free_bytes(std::istream& membership, const std::filesystem::path& mount) {
  Index least = no_cgroup_limit;
  for (std::string id, controllers, path; std::getline(membership, id, ':') &&
                                          std::getline(membership, controllers, ':') &&
                                          std::getline(membership, path);) {
    if (!controllers.empty() && controllers != "memory") {
      continue;
    }
    // The limit may be on any group above, and a container sees its own group as the top one.
    const CgroupNames& names = controllers.empty() ? cgroup_v2 : cgroup_v1;
    std::filesystem::path folder = mount / names.folder;
    least = std::min(least, free_in_cgroup(folder, names));
    for (const auto& part : std::filesystem::path(path).relative_path()) {
      folder /= part;
      least = std::min(least, free_in_cgroup(folder, names));
    }
  }
  return least;
}

}  // namespace layoutbench::detail
