#include "bench/describe/registry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "bench/model/errors.hpp"
#include "bench/model/key.hpp"

namespace layoutbench::detail {
namespace {

struct Registration {
  std::vector<Subject> (*factory)(const char*);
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

void validate(const Subject& subject) {
  static const std::set<std::string> taken = {"layout",  "route",  "path",     "cache",    "n",
                                              "control", "part",   "launches", "from",     "to",
                                              "host",    "method", "bytes",    "direction"};
  require_word(subject.name, subject.name);
  for (const Axis& axis : subject.axes) {
    require_word(subject.name, axis.key);
    if (std::holds_alternative<ProgramSource>(subject.source) &&
        (axis.key == "kernel" || axis.key == "collection" || axis.key == "twin")) {
      throw UsageError(fmt::format("program '{}': the key '{}' is taken; give the axis another",
                                   subject.name, axis.key));
    }
    if (taken.contains(axis.key) || axis.values.empty()) {
      throw UsageError(fmt::format("workload '{}': axis '{}' needs values, and a key other than {}",
                                   subject.name, axis.key, fmt::join(taken, ", ")));
    }
    for (const std::string& value : axis.values) {
      require_word(subject.name, value);
    }
  }
  if (subject.weight && !(*subject.weight > 0)) {
    throw UsageError(fmt::format("workload '{}': each weight must be above 0", subject.name));
  }
  for (const Index size : subject.sizes) {
    if (size == 0 || size > Shape::max_count) {
      throw UsageError(
          fmt::format("workload '{}': size {} is not from 1 to 2^40", subject.name, size));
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

/// Bodies may share a name if their axes tell them apart, as the kernels of a mix do.
bool may_share_name(const Subject& a, const Subject& b) {
  return std::holds_alternative<BodySource>(a.source) &&
         std::holds_alternative<BodySource>(b.source);
}

std::vector<Scenario> make_scenarios() {
  std::vector<Scenario> scenarios;
  std::set<std::string> names;
  std::set<std::string> names_with_keys;
  for (const Registration& registration : registrations()) {
    for (Subject& made : registration.factory(registration.name)) {
      made.file = registration.file;
      validate(made);
      const auto clashes = [&](const Scenario& other) {
        return other.subject->name == made.name && !may_share_name(*other.subject, made);
      };
      if (std::ranges::any_of(scenarios, clashes)) {
        throw UsageError(fmt::format("the name '{}' is given twice; rename one", made.name));
      }
      const auto subject = std::make_shared<const Subject>(std::move(made));
      for (Choices& choices : all_choices(subject->axes)) {
        scenarios.push_back({subject, std::move(choices), names.insert(subject->name).second});
        const std::string name = Key{subject->name, "", scenarios.back().choices}.name();
        if (!names_with_keys.insert(name).second) {
          throw UsageError(fmt::format("two workloads are named '{}'; rename one", name));
        }
      }
    }
  }
  return scenarios;
}

}  // namespace

bool register_subjects(std::vector<Subject> (*factory)(const char*), const char* name,
                       const char* file) {
  registrations().push_back({factory, name, file});
  return true;
}

const std::vector<Scenario>& all_scenarios() {
  static const std::vector<Scenario> scenarios = make_scenarios();
  return scenarios;
}

Shape Scenario::shape(Index count) const {
  if (subject->width == nullptr) {
    return count;
  }
  const Index width = std::min(count, subject->width(Setup(count, choices, 0)));
  const Index most = std::max<Index>(width, 1);
  return Shape::grid(width, std::min(count + width / 2, Shape::max_count) / most);
}

}  // namespace layoutbench::detail
