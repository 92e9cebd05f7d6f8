#include "bench/app/console.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

namespace layoutbench::detail {
namespace {

std::string readable_time(double seconds) {
  return seconds < 1e-3 ? fmt::format("{:8.2f} us", seconds * 1e6)
                        : fmt::format("{:8.3f} ms", seconds * 1e3);
}

/// Quoted, and with an apostrophe before what a spreadsheet would take for a formula.
std::string csv_text(const std::string& text) {
  std::string quoted = text.find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char c : text) {
    quoted.append(c == '"' ? 2 : 1, c);
  }
  return quoted + '"';
}

/// The columns of Google Benchmark's own CSV.
void print_csv(const ResultFile& file) {
  fmt::print(
      "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,"
      "error_occurred,error_message\n");
  for (const std::string& line : file.rows()) {
    const Json row = Json::parse(line);
    const auto plain = [&](const char* key) { return row.contains(key) ? row[key].dump() : ""; };
    const auto text = [&](const char* key) { return row.contains(key) ? csv_text(row[key]) : ""; };
    fmt::print("{},{},{},{},{},{},{},{},{},{}\n", text("name"), plain("iterations"),
               plain("real_time"), plain("cpu_time"), row.value("time_unit", ""),
               plain("bytes_per_second"), plain("items_per_second"), text("skip_message"),
               plain("error_occurred"), text("error_message"));
  }
}

void print_unmeasured(const Row& row, const std::string& name) {
  fmt::print("{:>25}  {}: {}\n", row.outcome == Row::Outcome::skipped ? "skipped" : "failed", name,
             row.message);
}

void print_row(const Row& row) {
  if (!row.measured()) {
    print_unmeasured(row, row.key.name());
    return;
  }
  const double seconds = row.seconds();
  const std::string rate = row.facts.useful_bytes > 0
                               ? fmt::format("{:8.1f} GB/s", row.facts.useful_bytes / seconds / 1e9)
                               : "";
  fmt::print("{} {:13}  {}{}{}\n", readable_time(seconds), rate, row.key.name(),
             row.facts.flags.empty() ? "" : "  ! ", fmt::join(row.facts.flags, ", "));
}

/// The row that can stand for a group with no time: its first failure, or else a reason to skip
/// that all share. Null if the rows need a line each.
const Row* representative_row(const std::vector<Row>& rows) {
  if (rows.empty() || std::ranges::any_of(rows, &Row::measured)) {
    return nullptr;
  }
  const auto failed = std::ranges::find(rows, Row::Outcome::failed, &Row::outcome);
  const Row& first = failed != rows.end() ? *failed : rows[0];
  const auto agrees = [&](const Row& row) {
    return row.outcome != first.outcome || row.message == first.message;
  };
  return std::ranges::all_of(rows, agrees) ? &first : nullptr;
}

}  // namespace

Console::Console(std::string format)
    : format_(std::move(format)), terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::recall(const ResultFile& file) {
  restarted_ = true;
  for (const std::string& line : file.rows()) {
    is_first_report(row_outline(Json::parse(line)));
  }
}

void Console::expect(const std::vector<Group>& groups, const Plan& plan) {
  for (const Group& group : groups) {
    const double turn_seconds = group.effort + 2 * plan.preset.round_seconds;
    effort_before_.push_back(effort_before_.back() +
                             static_cast<double>(group.cells.size()) * turn_seconds);
  }
}

void Console::announce(const DeviceInfo& device) {
  if (device.kind.gpu) {
    fmt::print(stderr, "Measuring {} ({}, driver CUDA {}).\n", device.name, device.architecture,
               device.driver);
  } else {
    fmt::print(stderr, "Measuring the CPU ({}) on the host backend{}. These are not GPU times.\n",
               device.name, device.note.empty() ? "" : ", because " + device.note);
  }
}

void Console::progress(std::size_t group, double share) {
  const Clock::time_point now = Clock::now();
  // On a terminal the line replaces itself. In a log it stays, so a quick run gets none.
  if (now - last_progress_ < std::chrono::milliseconds(terminal_ ? 500 : 60000)) {
    return;
  }
  last_progress_ = now;
  const double done =
      std::lerp(effort_before_[group], effort_before_[group + 1], share) / effort_before_.back();
  const double seconds = std::chrono::duration<double>(now - start_).count();
  clear_progress();
  fmt::print(stderr, "[{:3.0f}%] comparison {} of {}, {:.0f} s so far, about {:.0f} s left{}",
             100 * done, group + 1, effort_before_.size() - 1, seconds,
             seconds * (1 - done) / std::max(done, 1e-3), terminal_ ? "" : "\n");
  progress_shown_ = terminal_;
}

void Console::clear_progress() {
  if (std::exchange(progress_shown_, false)) {
    fmt::print(stderr, "\r\033[K");
  }
}

bool Console::is_first_report(const Row& row) {
  // Indices and values differ from size to size, so the gist ends before the first number.
  const auto number = std::ranges::adjacent_find(row.message, [](char before, unsigned char c) {
    return before == ' ' && std::isdigit(c) != 0;
  });
  return reported_.emplace(row.key.workload, std::string(row.message.begin(), number)).second;
}

void Console::print(const std::vector<Row>& rows) {
  clear_progress();
  const Row* const for_all = representative_row(rows);
  for (const Row& row : rows) {
    if (row.outcome == Row::Outcome::failed && is_first_report(row)) {
      fmt::print(stderr, "FAILED {}: {}\n", row.key.name(), row.message);
    }
  }
  if (for_all != nullptr && for_all->key.runs_users_code() && is_first_report(*for_all)) {
    fmt::print(stderr, "Skipped {}: {}\n", for_all->group.name(), for_all->message);
  }
  if (format_ != "console") {
    return;
  }
  if (for_all != nullptr && rows.size() > 1) {
    print_unmeasured(*for_all, for_all->group.name());
  } else {
    std::ranges::for_each(rows, print_row);
  }
  std::fflush(stdout);
}

void Console::finish(const ResultFile& file) {
  clear_progress();
  if (format_ == "json") {
    fmt::print("{}", file.text());
  } else if (format_ == "csv") {
    print_csv(file);
  }
  const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
  fmt::print(stderr, "{} benchmarks measured, {} skipped and {} failed{}.\n",
             file.count(Row::Outcome::measured), file.count(Row::Outcome::skipped),
             file.count(Row::Outcome::failed),
             restarted_ ? "" : fmt::format(", in {:.1f} s", seconds));
}

}  // namespace layoutbench::detail
