#include "bench/app/context.hpp"

#include <benchmark/benchmark.h>
#include <fmt/chrono.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "bench/app/build_info.hpp"
#include "bench/families/families.hpp"
#include "bench/measure/measure.hpp"

namespace layoutbench::detail {
namespace {

constexpr const char* own_executable = "/proc/self/exe";

std::string build_id() {
  std::ifstream executable(own_executable, std::ios::binary);
  std::string block(std::size_t{1} << 20U, '\0');
  std::uint64_t digest = 0;
  while (executable.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0) {
    digest = scramble(digest + std::hash<std::string>{}(block));
  }
  return fmt::format("{:016x}", digest);
}

/// The fields that say whether two runs' times may stand in one file.
Json machine_json(const DeviceInfo& device) {
  Json json{{"backend", device.backend}, {"gpu", device.name}};
  if (device.is_cuda()) {
    json.update(Json{{"gpu_id", device.id},
                     {"architecture", device.architecture},
                     {"driver", device.driver},
                     {"toolkit", device.toolkit}});
  }
  json["build_id"] = build_id();
  return json;
}

Json plan_json(const Plan& plan) {
  return {{"preset", plan.preset},
          {"filter", plan.filter},
          {"sizes", plan.sizes},
          {"seed", plan.seed},
          {"rounds", plan.round_count()},
          {"rounds_given", plan.rounds > 0},
          {"min_time", plan.min_time},
          {"profile", plan.profile},
          {"shard_index", plan.shard_index},
          {"shard_count", plan.shard_count}};
}

void require_fields(ResultFile& file, const Json& now, const char* fix) {
  for (const auto& field : now.items()) {
    const Json stored = file.context().value(field.key(), Json{});
    if (stored != field.value()) {
      throw UsageError(fmt::format("--resume: '{}' has {} {}, and this run has {}; {}",
                                   file.path().string(), field.key(), stored.dump(),
                                   field.value().dump(), fix));
    }
  }
}

}  // namespace

void start_context(ResultFile& file, const Options& options, const DeviceInfo& device) {
  const BuildInfo& build = build_info();
  const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
  Json& context = file.context();
  context = {{"layoutbench_schema", schema_version},
             {"layoutbench_version", build.version},
             {"commit", build.commit},
             {"date", fmt::format("{:%FT%T}+00:00", fmt::gmtime(std::time(nullptr)))},
             {"executable", std::filesystem::read_symlink(own_executable).filename().string()},
             {"num_cpus", cpu.num_cpus},
             {"mhz_per_cpu", std::lround(cpu.cycles_per_second / 1e6)},
             {"library_build_type", build.build_type},
             {"compiler", build.compiler},
             {"compiler_flags", build.compiler_flags},
             {"backend_note", device.note},
             {"memory_bytes", device.memory_bytes},
             {"l2_bytes", device.l2_bytes}};
  context.update(machine_json(device));
  if (device.pin_bytes_per_second > 0) {
    context["pin_bytes_per_second"] = device.pin_bytes_per_second;
  }
  context["fetch_granularity_bytes"] = default_fetch_bytes;
  context["ceilings"] = Json::object();
  context.update(plan_json(options.plan));
  context["complete"] = false;
  for (const auto& [key, value] : options.context) {
    if (context.contains(key)) {
      throw UsageError(fmt::format(
          "--benchmark_context: '{}' is a field of the result already; choose another key", key));
    }
    context[key] = value;
  }
}

void add_reference_points(ResultFile& file, const std::vector<Group>& groups, Backend& backend,
                          const Plan& plan) {
  if (plan.profile) {
    return;
  }
  Plan defaults;
  defaults.preset = plan.preset;
  Catalogue catalogue(defaults, backend.info());
  Group ceilings = ceiling_group(catalogue);
  const auto kind = [](const std::string& name) {
    const std::size_t start = name.find('/') + 1;
    return name.substr(start, name.rfind('/') - start);
  };
  const bool bus = std::ranges::any_of(groups, &Group::crosses_bus);
  std::erase_if(ceilings.cells, [&](const Cell& cell) {
    const std::string what = kind(cell.name);
    return what != "device_copy" && !(bus && (what == "h2d" || what == "d2h"));
  });
  for (const Row& row : measure_group(ceilings, backend, defaults)) {
    if (row.outcome == Row::Outcome::measured) {
      file.context()["ceilings"][kind(row.name)] =
          std::round(row.facts.useful_bytes / row.seconds());
    }
  }
  file.context()["fetch_granularity_bytes"] = measure_fetch_bytes(backend);
}

void mark_complete(ResultFile& file) { file.context()["complete"] = true; }

Plan resumed_plan(ResultFile& file, const Options& options) {
  if (options.plan_given) {
    require_fields(file, plan_json(options.plan), "repeat the first run's flags, or give none");
    return options.plan;
  }
  const Json& stored = file.context();
  try {
    return {stored.at("preset"),
            stored.at("filter"),
            stored.at("sizes"),
            stored.at("seed"),
            stored.value("rounds_given", true) ? stored.at("rounds").get<Index>() : 0,
            stored.at("min_time"),
            stored.at("profile"),
            stored.at("shard_index"),
            stored.at("shard_count")};
  } catch (const Json::exception& error) {
    throw UsageError(fmt::format("--resume: '{}' does not say what was to be measured ({})",
                                 file.path().string(), error.what()));
  }
}

void require_same_machine(ResultFile& file, const DeviceInfo& device) {
  require_fields(file, machine_json(device),
                 "times from another GPU or build cannot join it, so start a new run");
}

Index stored_fetch_bytes(ResultFile& file) {
  return file.context().value("fetch_granularity_bytes", default_fetch_bytes);
}

}  // namespace layoutbench::detail
