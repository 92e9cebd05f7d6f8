// The driver. It owns the order of the cells and the result file; Google Benchmark runs each round.

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "bench/app/console.hpp"
#include "bench/app/context.hpp"
#include "bench/backend/recovery.hpp"
#include "bench/families/catalogue.hpp"
#include "bench/measure/measure.hpp"

namespace layoutbench::detail {
namespace {

void list_cells(const Options& options) {
  DeviceInfo device;
  try {
    device = open_backend(options.backend)->info();
  } catch (const Error&) {
    // The names of the CUDA cells do not depend on a working GPU.
    device.backend = options.backend.name == "host" ? "host" : "cuda";
  }
  for (const Group& group : select_groups(options.plan, device)) {
    for (const Cell& cell : group.cells) {
      fmt::print("{}\n", full_name(cell.name));
    }
  }
}

/// A run without `--benchmark_out` still needs a file to resume from after a crash.
std::string temporary_journal() {
  std::string folder = (std::filesystem::temp_directory_path() / "layoutbench-XXXXXX").string();
  if (mkdtemp(folder.data()) == nullptr) {
    throw UsageError("cannot make a folder like '" + folder + "'; set TMPDIR or --benchmark_out");
  }
  return folder + "/result.json";
}

/// Fails the cells that the crash is put down to.
std::vector<Row> casualties(const Crash& crash, const std::vector<Group>& groups,
                            const ResultFile& file) {
  std::vector<Row> rows;
  for (const Group& group : groups) {
    for (const Cell& cell : group.cells) {
      const bool blamed = cell.name == crash.culprit || group.name == crash.culprit;
      if (blamed && cell.obstacle.empty() && !file.has(cell)) {
        rows.push_back({cell.name, group.name, Row::Outcome::failed, crash.message});
      }
    }
  }
  if (rows.empty()) {
    throw Error(fmt::format("{}: {}", crash.culprit, crash.message));
  }
  return rows;
}

int measure(Options options, const char* const* argv, const std::string& journal,
            const std::optional<Crash>& crash) {
  ResultFile file(journal);
  const bool resumes = options.resume || crash;
  if (resumes) {
    file.load();
    options.plan = resumed_plan(file, options);
  }
  const Plan& plan = options.plan;
  options.backend.profile = plan.profile;
  std::unique_ptr<Backend> backend;
  try {
    backend = open_backend(options.backend);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  std::vector<Group> groups = select_groups(plan, backend->info());

  if (resumes) {
    require_same_machine(file, backend->info());
  } else {
    start_context(file, options, backend->info());
  }
  if (!crash) {
    Console::announce(backend->info());
  }
  if (!resumes) {
    add_reference_points(file, groups, *backend, plan);
    file.keep_previous();
  }
  backend->fetch_bytes = stored_fetch_bytes(file);

  const std::vector<Row> failed = crash ? casualties(*crash, groups, file) : std::vector<Row>{};
  for (const Row& row : failed) {
    file.add(row);
  }
  for (Group& group : groups) {
    std::erase_if(group.cells, [&](const Cell& cell) { return file.has(cell); });
  }
  std::erase_if(groups, [](const Group& group) { return group.cells.empty(); });
  Console console(options.format, groups, 2 * default_min_seconds(plan));
  for (const Row& row : failed) {
    console.print(row);
  }

  arm_restart(argv, journal);
  for (std::size_t g = 0; g < groups.size(); ++g) {
    file.save();
    const auto progress = [&](double share) { console.progress(g, share); };
    for (const Row& row : measure_group(groups[g], *backend, plan, progress)) {
      file.add(row);
      console.print(row);
    }
    if (groups[g].describe) {
      file.describe(groups[g].describe());
    }
  }
  mark_complete(file);
  file.save();
  console.finish(file);
  return file.count(Row::Outcome::failed) > 0 ? 1 : 0;
}

int run(int argc, const char* const* argv) {
  const std::optional<Options> options = parse_options(argc, argv);
  if (!options) {
    return 0;
  }
  if (options->list) {
    list_cells(*options);
    return 0;
  }
  const std::optional<Crash> crash = earlier_crash();
  if (!options->out.empty()) {
    return measure(*options, argv, options->out, crash);
  }
  const std::string journal = crash ? crash->journal : temporary_journal();
  const std::shared_ptr<void> clean_up(nullptr, [&](void*) {
    std::error_code ignored;
    std::filesystem::remove(journal, ignored);
    std::filesystem::remove(std::filesystem::path(journal).parent_path(), ignored);
  });
  return measure(*options, argv, journal, crash);
}

}  // namespace
}  // namespace layoutbench::detail

int main(int argc, char** argv) {
  // A limit on the size of files then shows as a failed write, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return layoutbench::detail::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "layoutbench: %s\n", error.what());
    return dynamic_cast<const layoutbench::detail::UsageError*>(&error) != nullptr ? 2 : 1;
  }
}
