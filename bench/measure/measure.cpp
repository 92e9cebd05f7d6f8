#include "bench/measure/measure.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "bench/backend/nvtx.hpp"
#include "bench/backend/recovery.hpp"
#include "bench/measure/fixture.hpp"
#include "bench/measure/rounds.hpp"

namespace layoutbench::detail {
namespace {

bool running(const Entry& entry) { return entry.row.outcome == Row::Outcome::measured; }

/// Enough samples to fill the measured time. A short kernel spends most of its wall time on the
/// flush and the gate, so by default twice that time on the wall is the end of it.
Index count_samples(Trial& trial, const Plan& plan) {
  const MinTime wanted =
      plan.min_time.empty() ? MinTime{default_min_seconds(plan)} : parse_min_time(plan.min_time);
  double seconds = 0;
  const double wall_seconds = host_seconds([&] { seconds = trial.sample(); });
  if (wanted.samples > 0) {
    return wanted.samples;
  }
  const double wall_budget = wanted.seconds * (plan.min_time.empty() ? 2 : 10);
  const double samples =
      std::min(std::ceil(wanted.seconds / std::max(seconds, 1e-9)), wall_budget / wall_seconds);
  return static_cast<Index>(std::max(samples, 1.0));
}

void check_cell(Entry& entry, const Cell& cell, Backend& backend, const Plan& plan) {
  const NvtxRange whole(cell.name, Phase::cell);
  entry.attempt(backend, [&] {
    {
      const NvtxRange range("set-up", Phase::set_up);
      entry.trial = cell.make(backend);
    }
    {
      const NvtxRange range("upload", Phase::upload);
      entry.trial->upload(true);
    }
    const NvtxRange range("check", Phase::check);
    entry.trial->check();
    entry.row.facts = entry.trial->facts();
    entry.samples_per_round = plan.profile ? 1 : count_samples(*entry.trial, plan);
  });
  if (plan.profile && running(entry)) {
    run_round({&entry}, backend, true);
  }
}

/// Where data sets take turns in memory, the cells of one stay together, in their shuffled order.
std::vector<Entry*> shuffled(std::vector<Entry>& entries, Random& random) {
  std::vector<Entry*> order;
  for (Entry& entry : entries) {
    if (running(entry)) {
      order.push_back(&entry);
    }
  }
  std::shuffle(order.begin(), order.end(), random);
  std::map<std::string, std::size_t> first_turn;
  for (const Entry* entry : order) {
    first_turn.try_emplace(entry->trial->turn(), first_turn.size());
  }
  std::stable_sort(order.begin(), order.end(), [&](const Entry* a, const Entry* b) {
    return first_turn[a->trial->turn()] < first_turn[b->trial->turn()];
  });
  return order;
}

void add_flags(Row& row, const std::vector<std::string>& flags) {
  for (const std::string& flag : flags) {
    if (std::find(row.facts.flags.begin(), row.facts.flags.end(), flag) == row.facts.flags.end()) {
      row.facts.flags.push_back(flag);
    }
  }
}

}  // namespace

double default_min_seconds(const Plan& plan) { return plan.preset == "quick" ? 0.4e-3 : 1e-3; }

std::vector<Row> measure_group(const Group& group, Backend& backend, const Plan& plan,
                               const std::function<void(double)>& progress) {
  const Suspect suspect = Suspect::group(group.name);
  backend.start_group();
  const auto report = [&](double steps) {
    if (progress) {
      progress(std::min(1.0, steps / static_cast<double>(plan.round_count() + 1)));
    }
  };

  std::vector<Entry> entries;
  entries.reserve(group.cells.size());
  for (const Cell& cell : group.cells) {
    Entry& entry = entries.emplace_back(Entry{{cell.name, group.name}});
    if (cell.obstacle.empty()) {
      check_cell(entry, cell, backend, plan);
    } else {
      entry.row.outcome = Row::Outcome::skipped;
      entry.row.message = cell.obstacle;
    }
    report(static_cast<double>(entries.size()) / static_cast<double>(group.cells.size()));
  }

  Random random(plan.seed, std::hash<std::string>{}(group.name));
  double seconds = 0;
  for (Index round = 0; wants_round(group, entries, plan, round, seconds); ++round) {
    seconds += host_seconds([&] {
      for (Entry& entry : entries) {
        entry.attempt(backend, [&] { entry.trial->start_round(round); });
      }
      run_round(shuffled(entries, random), backend, false);
    });
    const std::vector<std::string> disturbances = backend.disturbances();
    for (Entry& entry : entries) {
      add_flags(entry.row, disturbances);
    }
    report(static_cast<double>(round + 2));
  }

  std::vector<Row> rows;
  for (Entry& entry : entries) {
    Row& row = rows.emplace_back(std::move(entry.row));
    const double pin_rate = backend.info().pin_bytes_per_second;
    if (row.facts.from_dram && pin_rate > 0 && row.facts.useful_bytes > pin_rate * row.seconds()) {
      add_flags(row, {"above_pin_rate"});
    }
  }
  return rows;
}

}  // namespace layoutbench::detail
