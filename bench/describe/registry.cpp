#include "bench/describe/registry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>
#include <set>

#include "bench/model/errors.hpp"
#include "bench/model/key.hpp"

namespace layoutbench::detail {
namespace {

struct Registration {
  std::vector<WorkloadInfo> (*factory)(const char*);
  const char* name;
  const char* file;
};

std::vector<Registration>& registrations() {
  static std::vector<Registration> all;
  return all;
}

/// A slash or a colon would change how a cell's name splits.
void require_word(const std::string& workload, const std::string& word) {
  const auto splits = [](unsigned char c) { return c == '/' || c == ':' || c < ' '; };
  if (word.empty() || std::any_of(word.begin(), word.end(), splits)) {
    throw UsageError(fmt::format(
        "workload '{}': '{}' cannot be part of a name; use text without '/', ':' or line breaks",
        workload, word));
  }
}

void validate(const WorkloadInfo& info) {
  static const std::set<std::string> taken = {"layout",  "route",  "path",     "cache",    "n",
                                              "control", "part",   "launches", "from",     "to",
                                              "host",    "method", "bytes",    "direction"};
  require_word(info.name, info.name);
  for (const Axis& axis : info.axes) {
    require_word(info.name, axis.key);
    if (info.program && (axis.key == "kernel" || axis.key == "collection" || axis.key == "twin")) {
      throw UsageError(fmt::format("program '{}': the key '{}' is taken; give the axis another",
                                   info.name, axis.key));
    }
    if (taken.contains(axis.key) || axis.values.empty()) {
      throw UsageError(fmt::format("workload '{}': axis '{}' needs values, and a key other than {}",
                                   info.name, axis.key, fmt::join(taken, ", ")));
    }
    for (const std::string& value : axis.values) {
      require_word(info.name, value);
    }
  }
  if (info.weight && !(*info.weight > 0)) {
    throw UsageError(fmt::format("workload '{}': each weight must be above 0", info.name));
  }
  for (const Index size : info.sizes) {
    if (size == 0 || size > Shape::max_count) {
      throw UsageError(
          fmt::format("workload '{}': size {} is not from 1 to 2^40", info.name, size));
    }
  }
}

std::vector<Choices> all_choices(const std::vector<Axis>& axes) {
  std::vector<Choices> all(1);
  for (const Axis& axis : axes) {
    std::vector<Choices> longer;
    for (const Choices& choices : all) {
      for (const std::string& value : axis.values) {
        longer.emplace_back(choices).emplace_back(axis.key, value);
      }
    }
    all = std::move(longer);
  }
  return all;
}

std::vector<Variant> make_variants() {
  static std::deque<WorkloadInfo> infos;
  std::vector<Variant> variants;
  std::set<std::string> names;
  std::set<std::string> names_with_keys;
  for (const Registration& registration : registrations()) {
    for (WorkloadInfo& made : registration.factory(registration.name)) {
      made.file = registration.file;
      const WorkloadInfo& info = infos.emplace_back(std::move(made));
      validate(info);
      const auto clashes = [&](const WorkloadInfo& other) {
        return &other != &info && other.name == info.name && (other.program || info.program);
      };
      if (std::ranges::any_of(infos, clashes)) {
        throw UsageError(fmt::format("the name '{}' is given twice; rename one", info.name));
      }
      for (Choices& choices : all_choices(info.axes)) {
        variants.push_back({&info, std::move(choices), names.insert(info.name).second});
        const std::string name = Key{info.name, "", variants.back().choices}.name();
        if (!names_with_keys.insert(name).second) {
          throw UsageError(fmt::format("two workloads are named '{}'; rename one", name));
        }
      }
    }
  }
  return variants;
}

}  // namespace

bool register_workloads(std::vector<WorkloadInfo> (*factory)(const char*), const char* name,
                        const char* file) {
  registrations().push_back({factory, name, file});
  return true;
}

const std::vector<Variant>& all_variants() {
  static const std::vector<Variant> variants = make_variants();
  return variants;
}

Shape Variant::shape(Index count) const {
  if (info->width == nullptr) {
    return count;
  }
  const Index width = std::min(count, info->width(Setup(count, choices, 0)));
  const Index most = std::max<Index>(width, 1);
  return Shape::grid(width, std::min(count + width / 2, Shape::max_count) / most);
}

const LayoutInfo& find_layout(const WorkloadInfo& info, std::string_view name) {
  const auto found = std::find_if(info.layouts.begin(), info.layouts.end(),
                                  [&](const LayoutInfo& layout) { return layout.name == name; });
  if (found == info.layouts.end()) {
    throw UsageError(fmt::format("workload '{}': there is no layout '{}'", info.name, name));
  }
  return *found;
}

}  // namespace layoutbench::detail
